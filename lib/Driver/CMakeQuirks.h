//===- CMakeQuirks.h - What CMake takes for granted -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// CMake probes a compiler with a target that CUDA 13 lacks, and links separable
// targets in a way that newer clangs do not serve.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_CMAKEQUIRKS_H
#define SUBARCH_LIB_DRIVER_CMAKEQUIRKS_H

#include "Backend/Clang/Steps.h"

namespace subarch {

/// Changes those of CMake's commands that would fail, or link no device code,
/// with a newer clang or toolkit than CMake knows.
void adaptToCMake(CommandLine &Line);

/// CMake's device link keeps only the targets that CMake itself named.
void warnOfUnlinkedTargets(const DriverContext &Context);

} // namespace subarch

#endif // SUBARCH_LIB_DRIVER_CMAKEQUIRKS_H
