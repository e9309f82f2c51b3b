//===- Translation.h - Clang's words for nvcc's options ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_NVCC_TRANSLATION_H
#define SUBARCH_LIB_DRIVER_NVCC_TRANSLATION_H

#include "Build.h"

namespace subarch::nvcc {

/// The start of a command that compiles a source: all but its targets, phase
/// and files.
Words compileCommand(const Build &B, FileKind Kind);

/// The flags that name these targets.
Words targetFlags(const TargetList &Targets);

/// What -Xcompiler gives, for a command that has no device side.
Words hostFlags(const Build &B);
/// Names the options of GCC's that hostFlags() leaves out.
void warnOfDroppedFlags(const Build &B);

Words ptxasFlags(const Build &B);
Words fatbinaryFlags(const Build &B);
/// -L for the toolkit's libraries.
Words libraryFolders(const Build &B);

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_DRIVER_NVCC_TRANSLATION_H
