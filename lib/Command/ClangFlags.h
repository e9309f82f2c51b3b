//===- ClangFlags.h - What clang's flags ask for ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_COMMAND_CLANGFLAGS_H
#define SUBARCH_LIB_COMMAND_CLANGFLAGS_H

#include "CommandLine.h"
#include "subarch/Model/Records.h"

namespace subarch {

bool usesOpenMP(const CommandLine &Line);

/// Whether CUDA, HIP and OpenMP inputs are compiled for the device alone.
bool wantsDeviceOnly(const CommandLine &Line);

/// Whether the command only preprocesses or parses.
bool stopsBeforeIR(const CommandLine &Line);
bool isLinking(const CommandLine &Line);
/// Whether \p A is one of clang's flags that add or remove targets.
bool namesTargets(const ClangArg &A);
bool definesMacro(const CommandLine &Line, llvm::StringRef Name);

/// Whether \p A chooses the phase, or names or asks for a file to write.
bool concernsOutput(const ClangArg &A);

/// \p OfAssembler is the command of a target's ptxas. Without one, that runs
/// later or inside the linker, and builds give those the same flags.
RegisterCap registerCap(const CommandLine &Line,
                        llvm::ArrayRef<const char *> OfAssembler = {});

} // namespace subarch

#endif // SUBARCH_LIB_COMMAND_CLANGFLAGS_H
