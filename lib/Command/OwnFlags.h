//===- OwnFlags.h - The flags that clang lacks ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_COMMAND_OWNFLAGS_H
#define SUBARCH_LIB_COMMAND_OWNFLAGS_H

#include "CommandLine.h"

namespace subarch {

/// Takes the flag at \p Index if it is Subarch's or nvcc's, and says whether it
/// was.
llvm::Expected<bool> takeOwnFlag(CommandLine &Line,
                                 llvm::ArrayRef<const char *> Words,
                                 unsigned &Index);

void printOwnFlags(llvm::raw_ostream &OS);

} // namespace subarch

#endif // SUBARCH_LIB_COMMAND_OWNFLAGS_H
