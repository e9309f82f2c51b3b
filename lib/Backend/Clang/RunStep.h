//===- RunStep.h - Runs one step of a command -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_CLANG_RUNSTEP_H
#define SUBARCH_LIB_BACKEND_CLANG_RUNSTEP_H

#include "SourceJobs.h"

namespace subarch {

/// Returns clang's status. \p Input is the file that stands in for standard
/// input, or "".
llvm::Expected<int> runStep(const DriverContext &Context, const Step &S,
                            llvm::StringRef Input, Session &Whole);

/// Builds the device code of a command's sources for what it shows, and writes
/// no object. There is no record of a source that fails, and the tools say why.
llvm::Expected<std::vector<SourceRecord>>
recordsOf(const DriverContext &Context, const CompileGoal &Goal,
          llvm::StringRef Input = "");

} // namespace subarch

#endif // SUBARCH_LIB_BACKEND_CLANG_RUNSTEP_H
