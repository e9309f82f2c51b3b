// The runtime's own launch calls, and queries, with the kernel named directly.
// ONLY: cuda
// EXPECT: plain exact 96,1,1
// EXPECT: typed exact 8,8,1
// EXPECT: extended exact 512,1,1
// EXPECT: together exact 32,1,1
static __global__ void plain(float *) {}
template <typename T> __global__ void typed(T *) {}
template <typename T> __global__ void extended(T *) {}
static __global__ void together(float *) {}

int main() {
  float *x = nullptr;
  void *args[] = {&x};
  cudaLaunchKernel((const void *)plain, dim3(1), dim3(96), args, 0, nullptr);
  cudaLaunchKernel(typed<float>, 1, dim3(8, 8), args);

  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(1);
  config.blockDim = dim3(512);
  cudaLaunchKernelEx(&config, extended<float>, x);

  int blocks;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, together, 32, 0);
  cudaLaunchCooperativeKernel((const void *)together, blocks, 32, args);
}
