//===- __clang_cuda_runtime_wrapper.h - What nvcc gives ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Clang includes a header of this name before each CUDA source. Where it reads
// host code that nvcc compiles, it finds this one.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_NVCC_RUNTIME_WRAPPER_H
#define SUBARCH_NVCC_RUNTIME_WRAPPER_H

// The toolkit's headers that clang reads first must take it for what it is, and
// so must Thrust, CUB and libcu++, which choose their code once.
#pragma push_macro("__NVCC__")
#undef __NVCC__

#include_next <__clang_cuda_runtime_wrapper.h>

#if __has_include(<cuda/std/__cccl/compiler.h>)
#include <cuda/std/__cccl/compiler.h>
#endif
#pragma pop_macro("__NVCC__")

// Clang defines this as nothing.
#undef __CUDACC__
#define __CUDACC__ 1

// Device code may write such a variable, so its value must never seem known.
#undef __managed__
#define __managed__ __attribute__((used))

#include "subarch_nvcc_host.h"

#endif // SUBARCH_NVCC_RUNTIME_WRAPPER_H
