//===- OpenMP.h - The host's OpenMP runtime ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_NVCC_OPENMP_H
#define SUBARCH_LIB_DRIVER_NVCC_OPENMP_H

#include "Build.h"

namespace subarch::nvcc {

/// Sets B.OpenMP to the header and the runtime that are installed.
llvm::Error findOpenMP(Build &B);

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_DRIVER_NVCC_OPENMP_H
