//===- Compile.h - The phases that take one source --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_NVCC_COMPILE_H
#define SUBARCH_LIB_DRIVER_NVCC_COMPILE_H

#include "Build.h"
#include "Runner.h"

namespace subarch::nvcc {

/// Takes each input as far as B.Last, which is before any link.
llvm::Error compileEach(const Build &B, Runner &R);

/// Compiles a source for a link, and returns the object's path.
llvm::Expected<std::string> compileForLink(const Build &B, Runner &R,
                                           const File &Source,
                                           const Words &Extra);

/// What -o names, or else \p Default in the folder of outputs.
std::string outputPath(const Build &B, const llvm::Twine &Default);

/// fatbinary's option for an image.
std::string imageOption(const Target &T, bool IsPTX, llvm::StringRef Path);

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_DRIVER_NVCC_COMPILE_H
