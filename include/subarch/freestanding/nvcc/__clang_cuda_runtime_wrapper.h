//===- __clang_cuda_runtime_wrapper.h - What nvcc gives ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Clang includes a header of this name before each CUDA source. subarch-nvcc
// has it find this one, which wraps clang's own.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_NVCC_RUNTIME_WRAPPER_H
#define SUBARCH_NVCC_RUNTIME_WRAPPER_H

// The toolkit's headers that clang reads first must take it for what it is, and
// so must Thrust, CUB and libcu++, which choose their code once.
#pragma push_macro("__NVCC__")
#undef __NVCC__

// Clang's math functions call libdevice's by these names.
#ifdef __SUBARCH_PRECISE_SQRT__
#define __nv_sqrtf __nv_fsqrt_rn
#endif
#ifdef __SUBARCH_FAST_MATH__
#define __nv_cosf __nv_fast_cosf
#define __nv_exp10f __nv_fast_exp10f
#define __nv_expf __nv_fast_expf
#define __nv_log10f __nv_fast_log10f
#define __nv_log2f __nv_fast_log2f
#define __nv_logf __nv_fast_logf
#define __nv_powf __nv_fast_powf
#define __nv_sincosf __nv_fast_sincosf
#define __nv_sinf __nv_fast_sinf
#define __nv_tanf __nv_fast_tanf
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
#define __nv_tanhf __nv_fast_tanhf
#endif
#endif

// Clang has a few cache hints, which its optimizer may move out of a loop that
// polls. The toolkit's take their place.
#if __clang_major__ < 23
#define __ldcg __subarch_unused_ldcg
#define __ldcs __subarch_unused_ldcs
#define __ldcv __subarch_unused_ldcv
#define __stwt __subarch_unused_stwt
#endif

#include_next <__clang_cuda_runtime_wrapper.h>

#undef __ldcg
#undef __ldcs
#undef __ldcv
#undef __stwt

#if __has_include(<cuda/std/__cccl/compiler.h>)
#include <cuda/std/__cccl/compiler.h>
#endif
#pragma pop_macro("__NVCC__")

#include "subarch_nvcc_atomics.h"
#include "subarch_nvcc_device.h"
#include "subarch_nvcc_host.h"

#endif // SUBARCH_NVCC_RUNTIME_WRAPPER_H
