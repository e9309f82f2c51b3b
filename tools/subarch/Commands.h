//===- Commands.h - The query tool's commands -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TOOLS_SUBARCH_COMMANDS_H
#define SUBARCH_TOOLS_SUBARCH_COMMANDS_H

#include "Arguments.h"
#include "subarch/Arch/Target.h"

namespace subarch {

/// The exit status.
enum Answer { Yes = 0, No = 1, BadInput = 2 };

/// Output reaches the user only if the command returns an answer.
using CommandFunction = llvm::Expected<Answer>(const Arguments &,
                                               llvm::raw_ostream &);

CommandFunction runResolve, runLimits, runList, runConfig, runDetect,
    runInspect, runCheckFacts, runMatch, runOccupancy;

/// The targets that the operands name, after --exclude and --cuda.
llvm::Expected<TargetList> readTargets(const Arguments &Args);

} // namespace subarch

#endif // SUBARCH_TOOLS_SUBARCH_COMMANDS_H
