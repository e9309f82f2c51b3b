// Which of a kernel and its copy the real runtime gets, and that both compute
// the same.
// REQUIRES: gpu, nvcc
// DEFINE: %{nvcc} = subarch-nvcc --cuda-path=%cuda13 -arch=native -O2 --subarch-bounds=specialized \
// DEFINE:   -Xlinker --wrap=cudaLaunchKernel,--wrap=cudaLaunchKernelExC %s -o %t
// RUN: %{nvcc} && %t | FileCheck %s
// RUN: %{nvcc} -rdc=true && %t | FileCheck %s
// RUN: subarch-clang++ --cuda-path=%cuda13 --offload-arch=native -O2 --subarch-bounds=specialized \
// RUN:   -Xlinker --wrap=cudaLaunchKernel -Xlinker --wrap=cudaLaunchKernelExC %s -o %t && %t | FileCheck %s

#include <cstdio>
#include <cstring>

static void show(const void *Kernel) {
  const char *Name = "";
  cudaFuncGetName(&Name, Kernel);
  std::printf("%s ", std::strstr(Name, "specialized") ? "copy" : "original");
}

extern "C" {
decltype(cudaLaunchKernelExC) __real_cudaLaunchKernelExC;
cudaError_t __real_cudaLaunchKernel(const void *, dim3, dim3, void **, size_t,
                                    cudaStream_t);

cudaError_t __wrap_cudaLaunchKernel(const void *Kernel, dim3 Grid, dim3 Block,
                                    void **Arguments, size_t Shared,
                                    cudaStream_t Stream) {
  show(Kernel);
  return __real_cudaLaunchKernel(Kernel, Grid, Block, Arguments, Shared,
                                 Stream);
}

cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t *Config,
                                       const void *Kernel, void **Arguments) {
  show(Kernel);
  return __real_cudaLaunchKernelExC(Config, Kernel, Arguments);
}
}

__global__ void count(int *Total) { atomicAdd(Total, blockDim.x); }
void (*volatile Far)(int *) = count;
static int *Total;

static void finish(const char *What) {
  cudaError_t Status = cudaGetLastError();
  int Sum = 0;
  cudaDeviceSynchronize();
  cudaMemcpy(&Sum, Total, sizeof(int), cudaMemcpyDeviceToHost);
  cudaMemset(Total, 0, sizeof(int));
  std::printf("%s: %d, %s\n", What, Sum, cudaGetErrorName(Status));
}

int main() {
  cudaMalloc(&Total, sizeof(int));
  cudaMemset(Total, 0, sizeof(int));
  cudaStream_t Stream;
  cudaStreamCreate(&Stream);

  // CHECK: copy pointer: 8192, cudaSuccess
  Far<<<2, 64>>>(Total);
  finish("pointer");

  // CHECK: copy priority: 8192, cudaSuccess
  cudaLaunchAttribute Attribute = {cudaLaunchAttributePriority};
  cudaLaunchConfig_t Config = {2, 64, 0, Stream, &Attribute, 1};
  cudaLaunchKernelEx(&Config, Far, Total);
  finish("priority");

  // CHECK: original cooperative: 8192, cudaSuccess
  Attribute.id = cudaLaunchAttributeCooperative;
  Attribute.val.cooperative = 1;
  cudaLaunchKernelEx(&Config, Far, Total);
  finish("cooperative");

  // CHECK: original captured: 8192, cudaSuccess
  cudaGraph_t Graph;
  cudaGraphExec_t Runnable;
  cudaStreamBeginCapture(Stream, cudaStreamCaptureModeGlobal);
  Far<<<2, 64, 0, Stream>>>(Total);
  cudaStreamEndCapture(Stream, &Graph);
  cudaGraphInstantiate(&Runnable, Graph);
  cudaGraphLaunch(Runnable, Stream);
  finish("captured");

  // CHECK: original large: 8192, cudaSuccess
  cudaFuncSetAttribute(Far, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
  Far<<<2, 64, 60000>>>(Total);
  finish("large");

  // CHECK: original over a lowered limit: 0, cudaErrorInvalidValue
  cudaFuncSetAttribute(Far, cudaFuncAttributeMaxDynamicSharedMemorySize, 100);
  Far<<<2, 64, 101>>>(Total);
  finish("over a lowered limit");

  // CHECK: copy within it: 8192, cudaSuccess
  Far<<<2, 64, 100>>>(Total);
  finish("within it");

  // CHECK: original preference: 8192, cudaSuccess
  cudaFuncSetCacheConfig(Far, cudaFuncCachePreferL1);
  Far<<<2, 64>>>(Total);
  finish("preference");
}
