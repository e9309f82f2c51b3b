// A switch picks 64, 128 or 256; the optimizer may turn it into a table.
// EXPECT: scale max 256
// ARGS: 0
// ARGS: 1
// ARGS: 2
#include <stdlib.h>

static __global__ void scale(float *x) { x[threadIdx.x] *= 2; }

int main(int, char **argv) {
  int threads;
  switch (atoi(argv[1])) {
  case 0:
    threads = 128;
    break;
  case 1:
    threads = 256;
    break;
  case 2:
    threads = 64;
    break;
  default:
    return 1;
  }
  float *x;
  cudaMalloc(&x, 256 * sizeof(float));
  scale<<<1, threads>>>(x);
}
