//===- Link.h - The phases that join objects --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_NVCC_LINK_H
#define SUBARCH_LIB_DRIVER_NVCC_LINK_H

#include "Build.h"
#include "Runner.h"

namespace subarch::nvcc {

/// Compiles the sources, and makes a program, a library or a device link.
llvm::Error compileAndLink(const Build &B, Runner &R);

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_DRIVER_NVCC_LINK_H
