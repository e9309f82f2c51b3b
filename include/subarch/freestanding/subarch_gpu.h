//===- subarch_gpu.h - CUDA and HIP kernels without an SDK ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The part of the language that both vendors share. The driver includes this
// file under --subarch-freestanding; docs/user/driver.md lists what it offers.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_FREESTANDING_SUBARCH_GPU_H
#define SUBARCH_FREESTANDING_SUBARCH_GPU_H
#pragma clang system_header

#include <stddef.h>

#define __SUBARCH_FREESTANDING__ 1

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(N) __attribute__((aligned(N)))

#define __SUBARCH_DEVICE static __device__ __forceinline__
#define __SUBARCH_BOTH static __host__ __device__ __forceinline__

// Vector types.

#define __SUBARCH_VECTORS(Name, T)                                             \
  struct __align__(2 * sizeof(T)) Name##2 { T x, y; };                         \
  struct Name##3 { T x, y, z; };                                               \
  struct __align__(4 * sizeof(T) < 16 ? 4 * sizeof(T) : 16) Name##4 {          \
    T x, y, z, w;                                                              \
  };                                                                           \
  __SUBARCH_BOTH Name##2 make_##Name##2(T x, T y) { return {x, y}; }           \
  __SUBARCH_BOTH Name##3 make_##Name##3(T x, T y, T z) { return {x, y, z}; }   \
  __SUBARCH_BOTH Name##4 make_##Name##4(T x, T y, T z, T w) {                  \
    return {x, y, z, w};                                                       \
  }
__SUBARCH_VECTORS(uchar, unsigned char)
__SUBARCH_VECTORS(int, int)
__SUBARCH_VECTORS(uint, unsigned)
__SUBARCH_VECTORS(float, float)
__SUBARCH_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  __host__ __device__ constexpr dim3(unsigned x = 1, unsigned y = 1,
                                     unsigned z = 1)
      : x(x), y(y), z(z) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
};

// Built-in variables, bounds and launches.

#ifdef __HIP__

#define __SUBARCH_BOUNDS_1(Threads)                                            \
  __attribute__((amdgpu_flat_work_group_size(1, Threads)))
#define __SUBARCH_BOUNDS_2(Threads, Waves)                                     \
  __SUBARCH_BOUNDS_1(Threads) __attribute__((amdgpu_waves_per_eu(Waves)))
#define __SUBARCH_THIRD(A, B, C, ...) C
#define __launch_bounds__(...)                                                 \
  __SUBARCH_THIRD(__VA_ARGS__, __SUBARCH_BOUNDS_2, __SUBARCH_BOUNDS_1, )       \
  (__VA_ARGS__)

// The names are those of HIP's own header, which the plugin knows.
#define __SUBARCH_AXIS(Axis, Read)                                             \
  __declspec(property(get = __get_##Axis)) unsigned Axis;                      \
  __SUBARCH_DEVICE unsigned __get_##Axis() { return Read(Axis); }
#define __SUBARCH_VARIABLE(Name, Read)                                         \
  struct __hip_builtin_##Name##_t {                                            \
    __SUBARCH_AXIS(x, Read)                                                    \
    __SUBARCH_AXIS(y, Read)                                                    \
    __SUBARCH_AXIS(z, Read)                                                    \
    __device__ operator dim3() const { return dim3(x, y, z); }                 \
    __device__ operator uint3() const { return {x, y, z}; }                    \
  };                                                                           \
  extern const __device__ __attribute__((weak)) __hip_builtin_##Name##_t Name;
#define __SUBARCH_THREAD(Axis) __builtin_amdgcn_workitem_id_##Axis()
#define __SUBARCH_BLOCK(Axis) __builtin_amdgcn_workgroup_id_##Axis()
#define __SUBARCH_SIZE(Axis) __builtin_amdgcn_workgroup_size_##Axis()
#define __SUBARCH_GRID(Axis)                                                   \
  __builtin_amdgcn_grid_size_##Axis() / __SUBARCH_SIZE(Axis)
__SUBARCH_VARIABLE(threadIdx, __SUBARCH_THREAD)
__SUBARCH_VARIABLE(blockIdx, __SUBARCH_BLOCK)
__SUBARCH_VARIABLE(blockDim, __SUBARCH_SIZE)
__SUBARCH_VARIABLE(gridDim, __SUBARCH_GRID)

struct __hip_builtin_warpSize_t {
  __device__ __forceinline__ operator int() const {
    return __builtin_amdgcn_wavefrontsize();
  }
};
static constexpr __device__ __hip_builtin_warpSize_t warpSize{};

__SUBARCH_DEVICE void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
__SUBARCH_DEVICE void __threadfence() {
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
}

typedef struct ihipStream_t *hipStream_t;
enum hipError_t { hipSuccess = 0 };
extern "C" hipError_t __hipPushCallConfiguration(dim3 Grid, dim3 Block,
                                                 size_t Shared = 0,
                                                 hipStream_t Stream = 0);
extern "C" hipError_t hipLaunchKernel(const void *Kernel, dim3 Grid, dim3 Block,
                                      void **Arguments, size_t Shared,
                                      hipStream_t Stream);
extern "C" decltype(hipLaunchKernel) hipLaunchKernel_spt;
#define hipLaunchKernelGGL(Kernel, Grid, Block, Shared, Stream, ...)           \
  do {                                                                         \
    Kernel<<<(Grid), (Block), (Shared), (Stream)>>>(__VA_ARGS__);              \
  } while (0)

#else // CUDA

#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#if __has_attribute(cluster_dims)
#define __cluster_dims__(...) __attribute__((cluster_dims(__VA_ARGS__)))
#endif

#include <__clang_cuda_builtin_vars.h>

#define __SUBARCH_CONVERSIONS(Name)                                            \
  __device__ inline __cuda_builtin_##Name##_t::operator dim3() const {         \
    return dim3(x, y, z);                                                      \
  }                                                                            \
  __device__ inline __cuda_builtin_##Name##_t::operator uint3() const {        \
    return {x, y, z};                                                          \
  }
__SUBARCH_CONVERSIONS(threadIdx)
__SUBARCH_CONVERSIONS(blockIdx)
__SUBARCH_CONVERSIONS(blockDim)
__SUBARCH_CONVERSIONS(gridDim)

__SUBARCH_DEVICE void __threadfence() { __nvvm_membar_gl(); }

typedef struct CUstream_st *cudaStream_t;
enum cudaError_t { cudaSuccess = 0 };
extern "C" unsigned __cudaPushCallConfiguration(dim3 Grid, dim3 Block,
                                                size_t Shared = 0,
                                                cudaStream_t Stream = 0);
extern "C" cudaError_t cudaLaunchKernel(const void *Kernel, dim3 Grid,
                                        dim3 Block, void **Arguments,
                                        size_t Shared, cudaStream_t Stream);
extern "C" decltype(cudaLaunchKernel) cudaLaunchKernel_ptsz;

#endif

// Arithmetic that needs no library.

#define __SUBARCH_MIN_MAX(T)                                                   \
  __SUBARCH_BOTH T min(T a, T b) { return __builtin_elementwise_min(a, b); }   \
  __SUBARCH_BOTH T max(T a, T b) { return __builtin_elementwise_max(a, b); }
__SUBARCH_MIN_MAX(int)
__SUBARCH_MIN_MAX(unsigned)
__SUBARCH_MIN_MAX(long)
__SUBARCH_MIN_MAX(unsigned long)
__SUBARCH_MIN_MAX(long long)
__SUBARCH_MIN_MAX(unsigned long long)
__SUBARCH_BOTH float min(float a, float b) { return __builtin_fminf(a, b); }
__SUBARCH_BOTH float max(float a, float b) { return __builtin_fmaxf(a, b); }
__SUBARCH_BOTH double min(double a, double b) { return __builtin_fmin(a, b); }
__SUBARCH_BOTH double max(double a, double b) { return __builtin_fmax(a, b); }

#define __SUBARCH_MATH(T, Suffix)                                              \
  __SUBARCH_DEVICE T sqrt##Suffix(T a) { return __builtin_sqrt##Suffix(a); }   \
  __SUBARCH_DEVICE T fabs##Suffix(T a) { return __builtin_fabs##Suffix(a); }   \
  __SUBARCH_DEVICE T floor##Suffix(T a) { return __builtin_floor##Suffix(a); } \
  __SUBARCH_DEVICE T ceil##Suffix(T a) { return __builtin_ceil##Suffix(a); }   \
  __SUBARCH_DEVICE T fmin##Suffix(T a, T b) { return min(a, b); }              \
  __SUBARCH_DEVICE T fmax##Suffix(T a, T b) { return max(a, b); }              \
  __SUBARCH_DEVICE T fma##Suffix(T a, T b, T c) {                              \
    return __builtin_fma##Suffix(a, b, c);                                     \
  }
__SUBARCH_MATH(float, f)
__SUBARCH_MATH(double, )

#define __SUBARCH_ATOMIC(Name, Operation, T)                                   \
  __SUBARCH_DEVICE T Name(T *Address, T Value) {                               \
    return __atomic_##Operation(Address, Value, __ATOMIC_RELAXED);             \
  }
#define __SUBARCH_ATOMICS(T)                                                   \
  __SUBARCH_ATOMIC(atomicAdd, fetch_add, T)                                    \
  __SUBARCH_ATOMIC(atomicMin, fetch_min, T)                                    \
  __SUBARCH_ATOMIC(atomicMax, fetch_max, T)                                    \
  __SUBARCH_ATOMIC(atomicExch, exchange_n, T)
__SUBARCH_ATOMICS(int)
__SUBARCH_ATOMICS(unsigned)
__SUBARCH_ATOMICS(unsigned long long)
__SUBARCH_ATOMIC(atomicAdd, fetch_add, float)
__SUBARCH_ATOMIC(atomicAdd, fetch_add, double)

#endif // SUBARCH_FREESTANDING_SUBARCH_GPU_H
