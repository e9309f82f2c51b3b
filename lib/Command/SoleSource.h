//===- SoleSource.h - A program from one command ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_COMMAND_SOLESOURCE_H
#define SUBARCH_LIB_COMMAND_SOLESOURCE_H

#include "CommandLine.h"
#include "subarch/Model/Exchange.h"

namespace subarch {

/// With this, a compile is told a word of the link that will follow it. Only
/// subarch-nvcc gives it, which runs the two as separate commands.
inline constexpr llvm::StringLiteral LinkWordFlag = "--subarch-link-word=";

/// What else \p Line links, if it makes an executable from one source and
/// exports nothing. \p SystemFolders are where libraries lie unasked.
std::optional<ProgramInputs>
describeProgram(const CommandLine &Line,
                llvm::ArrayRef<std::string> SystemFolders);

} // namespace subarch

#endif // SUBARCH_LIB_COMMAND_SOLESOURCE_H
