//===- StepBuilder.h - The arguments for one run of clang -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A step is one run of clang. Its arguments are the user's, after those that
// Subarch adds for the targets, the headers and the runtime library.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_CLANG_STEPBUILDER_H
#define SUBARCH_LIB_BACKEND_CLANG_STEPBUILDER_H

#include "Steps.h"

namespace subarch {

struct StepRequest {
  llvm::ArrayRef<Input> Inputs;
  /// The input whose kind decides how the targets are passed.
  const Input *Leader;
  TargetList Targets;
  /// What the names of side outputs gain, or "".
  std::string Tag;
  /// Replaces -o unless it is empty.
  std::string Output;
};

llvm::Expected<Step> buildStep(const DriverContext &Context,
                               const StepRequest &Request);

/// k-sm_50.s for k.s. A stream keeps its name.
std::string withTag(llvm::StringRef Path, llvm::StringRef Tag);

} // namespace subarch

#endif // SUBARCH_LIB_BACKEND_CLANG_STEPBUILDER_H
