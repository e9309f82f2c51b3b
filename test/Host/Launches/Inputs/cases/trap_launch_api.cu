// Besides chevrons, kernels are launched by cudaLaunchKernel and cudaLaunchKernelEx.
// ONLY: cuda
static __global__ void scale(float *x) { x[threadIdx.x] *= 2; }
static __global__ void shift(float *x) { x[threadIdx.x] += 1; }

int main() {
  float *x;
  cudaMalloc(&x, 1024 * sizeof(float));
  scale<<<1, 32>>>(x);
  shift<<<1, 32>>>(x);

  void *args[] = {&x};
  cudaLaunchKernel((const void *)scale, dim3(1), dim3(256), args, 0, nullptr);

  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(1);
  config.blockDim = dim3(512);
  cudaLaunchKernelEx(&config, shift, x);
}
