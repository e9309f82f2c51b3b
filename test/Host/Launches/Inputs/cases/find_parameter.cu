// The size is the parameter of a static function that is not inlined; all callers agree.
// EXPECT: scale exact 128,1,1
static __global__ void scale(float *x) {
  x[blockIdx.x * blockDim.x + threadIdx.x] *= 2;
}

__attribute__((noinline)) static void launch(float *x, int n, int threads) {
  scale<<<n / threads, threads>>>(x);
}

int main() {
  float *x;
  cudaMalloc(&x, 1024 * sizeof(float));
  launch(x, 512, 128);
  launch(x, 1024, 128);
}
