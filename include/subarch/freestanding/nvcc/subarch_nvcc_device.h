//===- subarch_nvcc_device.h - nvcc's built-ins for the device --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_NVCC_DEVICE_H
#define SUBARCH_NVCC_DEVICE_H

// The loads and stores with cache hints. Clang has the rest of that header.
#if __clang_major__ < 23
#define __ldg __subarch_unused_ldg
#define __funnelshift_l __subarch_unused_funnelshift_l
#define __funnelshift_lc __subarch_unused_funnelshift_lc
#define __funnelshift_r __subarch_unused_funnelshift_r
#define __funnelshift_rc __subarch_unused_funnelshift_rc
#undef __SM_32_INTRINSICS_HPP__
#include <sm_32_intrinsics.hpp>
#undef __ldg
#undef __funnelshift_l
#undef __funnelshift_lc
#undef __funnelshift_r
#undef __funnelshift_rc
#endif

// The toolkit's headers call these, and leave them to nvcc.
extern "C" {
__device__ inline unsigned short __nv_bswap16_impl(unsigned short __x) {
  return __builtin_bswap16(__x);
}
__device__ inline unsigned __nv_bswap32_impl(unsigned __x) {
  return __builtin_bswap32(__x);
}
__device__ inline unsigned long long __nv_bswap64_impl(unsigned long long __x) {
  return __builtin_bswap64(__x);
}
__device__ inline unsigned __nv_isGridConstant_impl(const void *__p) {
  unsigned __is;
  __asm__("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }"
          : "=r"(__is)
          : "l"(__p));
  return __is;
}
}

// Clang declares these, and does not define them.
static __device__ inline double nan(const char *__tag) {
  return __nv_nan((const signed char *)__tag);
}
static __device__ inline float nanf(const char *__tag) {
  return __nv_nanf((const signed char *)__tag);
}

static __device__ inline float __tanhf(float __x) {
#if __CUDA_ARCH__ >= 750
  __asm__("tanh.approx.f32 %0, %0;" : "+f"(__x));
  return __x;
#else
  return tanhf(__x);
#endif
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
// Without it, the sum of signed values is unsigned.
__device__ inline int __reduce_add_sync(unsigned __mask, int __value) {
  return (int)__reduce_add_sync(__mask, (unsigned)__value);
}
#endif

// The results are those of the paired instructions.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 1000
#define SUBARCH_PAIRS(ROUND)                                                   \
  __device__ inline float2 __fadd2_##ROUND(float2 __a, float2 __b) {           \
    return {__fadd_##ROUND(__a.x, __b.x), __fadd_##ROUND(__a.y, __b.y)};       \
  }                                                                            \
  __device__ inline float2 __fmul2_##ROUND(float2 __a, float2 __b) {           \
    return {__fmul_##ROUND(__a.x, __b.x), __fmul_##ROUND(__a.y, __b.y)};       \
  }                                                                            \
  __device__ inline float2 __ffma2_##ROUND(float2 __a, float2 __b,             \
                                           float2 __c) {                       \
    return {__fmaf_##ROUND(__a.x, __b.x, __c.x),                               \
            __fmaf_##ROUND(__a.y, __b.y, __c.y)};                              \
  }
SUBARCH_PAIRS(rn)
SUBARCH_PAIRS(rz)
SUBARCH_PAIRS(ru)
SUBARCH_PAIRS(rd)
#undef SUBARCH_PAIRS
#endif

// Clang does not wrap lambdas, so none needs the care that these ask about.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false

// Clang would drop these with a warning, and the program would go wrong.
#define __SUBARCH_PRAGMA(TEXT) _Pragma(#TEXT)
#define __SUBARCH_LACKS(WHY) __SUBARCH_PRAGMA(GCC error WHY)
#undef __managed__
#define __managed__                                                            \
  __SUBARCH_LACKS("clang has no __managed__ variables; use cudaMallocManaged")
#undef __block_size__
#define __block_size__(...)                                                    \
  __SUBARCH_LACKS("clang has no __block_size__; give the block at the launch")
#if !__has_attribute(cluster_dims)
#undef __cluster_dims__
#define __cluster_dims__(...)                                                  \
  __SUBARCH_LACKS("__cluster_dims__ needs Clang 22; use a launch attribute")
#endif

#endif // SUBARCH_NVCC_DEVICE_H
