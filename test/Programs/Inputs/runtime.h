// The runtime calls of these tests, for --subarch-freestanding and either
// vendor. The stand-in takes CUDA's names from both.
#ifndef SUBARCH_TEST_PROGRAMS_RUNTIME_H
#define SUBARCH_TEST_PROGRAMS_RUNTIME_H

#ifdef __HIP__
#define cudaLaunchKernel hipLaunchKernel
#define cudaLaunchKernelExC hipLaunchKernelExC
#endif

struct LaunchAttribute {
  enum { Cooperative = 2, Cluster = 4, Overlap = 6, Priority = 8 } Key;
  alignas(8) unsigned Values[16];
};

struct LaunchConfig {
  dim3 Grid, Block;
  size_t Shared;
  void *Stream;
  const LaunchAttribute *Attributes;
  unsigned AttributeCount;
};

extern "C" {
int printf(const char *, ...);
int cudaMalloc(void *Pointer, size_t Size);
int cudaGetLastError();
int cudaMemcpyFromSymbol(void *To, const void *Variable, size_t Size, size_t);
int cudaFuncSetAttribute(const void *Kernel, int Key, int Value);
int cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks,
                                                  const void *Kernel,
                                                  int Threads, size_t Shared);
int cudaLaunchCooperativeKernel(const void *Kernel, dim3 Grid, dim3 Block,
                                void **Arguments, size_t Shared, void *Stream);
int cudaLaunchKernelExC(const LaunchConfig *, const void *Kernel,
                        void **Arguments);
}

enum {
  MaxDynamicShared = 8,
  Carveout = 9,
  ClusterWidth = 11,
  Multiprocessors = 2
};

/// Zeros, which the stand-in lets the host read and write.
template <typename T> T *allocate(size_t Count) {
  T *Memory;
  cudaMalloc(&Memory, Count * sizeof(T));
  return Memory;
}

/// Keeps \p Count values alive, and so needs about as many registers.
template <int Count>
__device__ __forceinline__ unsigned heavy(const unsigned *In, int Rounds) {
  unsigned Live[Count], Sum = 0;
#pragma unroll
  for (int I = 0; I < Count; ++I)
    Live[I] = In[I * blockDim.x + threadIdx.x] + I;
#pragma nounroll
  for (int Round = 0; Round < Rounds; ++Round)
#pragma unroll
    for (int I = 0; I < Count; ++I)
      Live[I] = Live[I] * Live[(I + 1) % Count] + In[Round];
#pragma unroll
  for (int I = 0; I < Count; ++I)
    Sum = Sum * 31 + Live[I];
  return Sum;
}

/// Returns only if all blocks of the grid are resident at once.
__device__ inline void waitForGrid(unsigned *Arrived) {
  __syncthreads();
  if (threadIdx.x == 0) {
    atomicAdd(Arrived, 1U);
    while (*(volatile unsigned *)Arrived < gridDim.x) {
    }
  }
  __syncthreads();
}

/// The value of the lane whose number differs in the lowest bit.
__device__ inline int fromNeighbour(int Value) {
#if defined(__AMDGCN__)
  return __builtin_amdgcn_ds_bpermute(
      (__builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0)) ^ 1) *
          4,
      Value);
#elif defined(__NVPTX__)
  return __nvvm_shfl_sync_bfly_i32(~0U, Value, 1, 31);
#else
  return Value;
#endif
}

#endif // SUBARCH_TEST_PROGRAMS_RUNTIME_H
