//===- math_functions.hpp - A macro that older Clangs lack ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// CUDA 13.2 defines this in a header that clang skips. It makes rsqrt agree
// with glibc's declaration.
//
//===----------------------------------------------------------------------===//

#ifndef _NV_RSQRT_SPECIFIER
#if __GLIBC__ * 100 + __GLIBC_MINOR__ >= 242
#define _NV_RSQRT_SPECIFIER noexcept(true)
#else
#define _NV_RSQRT_SPECIFIER
#endif
#endif

#include_next <crt/math_functions.hpp>
