//===- invoke.h - Hides nvcc from one header of libcu++ ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Under nvcc it tests lambdas with built-ins that clang lacks.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_FREESTANDING_NVCC_CUDA_STD___FUNCTIONAL_INVOKE_H
#define SUBARCH_FREESTANDING_NVCC_CUDA_STD___FUNCTIONAL_INVOKE_H

#pragma push_macro("__NVCC__")
#undef __NVCC__
#include_next <cuda/std/__functional/invoke.h>
#pragma pop_macro("__NVCC__")

#endif // SUBARCH_FREESTANDING_NVCC_CUDA_STD___FUNCTIONAL_INVOKE_H
