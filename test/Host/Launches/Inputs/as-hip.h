// Lets the CUDA cases compile as HIP.
#define cudaDeviceSynchronize hipDeviceSynchronize
#define cudaFuncAttributeMaxDynamicSharedMemorySize                            \
  hipFuncAttributeMaxDynamicSharedMemorySize
#define cudaFuncSetAttribute(Kernel, ...)                                      \
  hipFuncSetAttribute((const void *)Kernel, __VA_ARGS__)
#define cudaLaunchCooperativeKernel hipLaunchCooperativeKernel
#define cudaLaunchKernel hipLaunchKernel
#define cudaMalloc hipMalloc
