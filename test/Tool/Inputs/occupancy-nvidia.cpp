// Prints what NVIDIA's calculator says for each line of input.
#include <cstdio>
#include <cuda_occupancy.h>

int main() {
  cudaOccDeviceProp GPU;
  cudaOccFuncAttributes Kernel;
  int Threads;
  size_t Shared;
  while (std::scanf("%d %d %d %d %d %zu %zu %zu %d %d %zu %d",
                    &GPU.computeMajor, &GPU.computeMinor,
                    &GPU.maxThreadsPerMultiprocessor, &GPU.regsPerBlock,
                    &GPU.regsPerMultiprocessor, &GPU.sharedMemPerMultiprocessor,
                    &GPU.sharedMemPerBlockOptin, &GPU.reservedSharedMemPerBlock,
                    &Threads, &Kernel.numRegs, &Shared,
                    &Kernel.numBlockBarriers) == 12) {
    GPU.maxThreadsPerBlock = Kernel.maxThreadsPerBlock = 1024;
    GPU.warpSize = 32;
    GPU.sharedMemPerBlock = 48 * 1024;
    GPU.numSms = 1;
    Kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    Kernel.maxDynamicSharedSizeBytes = GPU.sharedMemPerBlockOptin;
    cudaOccDeviceState State;
    cudaOccResult Result;
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&Result, &GPU, &Kernel, &State,
                                                Threads, Shared))
      return 1;
    std::printf("%d\n", Result.activeBlocksPerMultiprocessor);
  }
}
