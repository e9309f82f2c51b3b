// A signed min(n, 256): a negative n is no legal block, so 256 is the bound.
// EXPECT: scale max 256
// ARGS: 96
// ARGS: 1024
#include <stdlib.h>

static __global__ void scale(float *x) {
  x[blockIdx.x * blockDim.x + threadIdx.x] *= 2;
}

static int smaller(int a, int b) { return a < b ? a : b; }

int main(int, char **argv) {
  int n = atoi(argv[1]);
  float *x;
  cudaMalloc(&x, n * sizeof(float));
  int threads = smaller(n, 256);
  scale<<<n / threads, threads>>>(x);
}
