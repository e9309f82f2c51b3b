//===- EditedIR.h - Finds the job for each --subarch-device-ir --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_COMMAND_EDITEDIR_H
#define SUBARCH_LIB_COMMAND_EDITEDIR_H

#include "Inputs.h"

namespace subarch {

llvm::Expected<EditedIR> readEditedIR(llvm::StringRef Path);

/// Fails unless each file has one source and target, and each of those sources
/// has a file for every target.
llvm::Error checkEditedIR(const CommandLine &Line,
                          llvm::ArrayRef<Input> Inputs);

/// The file for the source and the target of these names, or "".
llvm::Expected<llvm::StringRef> editedIRFor(const CommandLine &Line,
                                            llvm::StringRef Source,
                                            llvm::StringRef Name);

} // namespace subarch

#endif // SUBARCH_LIB_COMMAND_EDITEDIR_H
