// A dim3 is changed through a pointer that was taken before its last visible store.
static __global__ void scale(float *x) {
  x[threadIdx.y * blockDim.x + threadIdx.x] *= 2;
}

static unsigned *tunable;

__attribute__((noinline)) static void tune() { *tunable *= 8; }

int main() {
  float *x;
  cudaMalloc(&x, 1024 * sizeof(float));
  dim3 block(32);
  tunable = &block.y;
  block.y = 2;
  tune();
  scale<<<1, block>>>(x);
}
