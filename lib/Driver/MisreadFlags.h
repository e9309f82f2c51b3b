//===- MisreadFlags.h - nvcc's flags given to subarch-clang++ ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_MISREADFLAGS_H
#define SUBARCH_LIB_DRIVER_MISREADFLAGS_H

#include "Command/CommandLine.h"

namespace subarch::nvcc {

/// Fails on a flag of nvcc's that clang would read as another or not at all, as
/// it reads -lineinfo as a library.
llvm::Error refuseMisreadFlags(const CommandLine &Line);

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_DRIVER_MISREADFLAGS_H
