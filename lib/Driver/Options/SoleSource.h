//===- SoleSource.h - A program from one command ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_OPTIONS_SOLESOURCE_H
#define SUBARCH_LIB_DRIVER_OPTIONS_SOLESOURCE_H

#include "CommandLine.h"
#include "subarch/Exchange/Exchange.h"

namespace subarch {

/// With this, a compile is told a word of the link that will follow it. Only
/// subarch-nvcc gives it, which runs the two as separate commands.
inline constexpr llvm::StringLiteral LinkWordFlag = "--subarch-link-word=";

/// If \p Line makes an executable from one source, and exports nothing, tells
/// \p Job what else it links. \p SystemFolders are where libraries lie unasked.
void describeProgram(const CommandLine &Line,
                     llvm::ArrayRef<std::string> SystemFolders, Request &Job);

} // namespace subarch

#endif // SUBARCH_LIB_DRIVER_OPTIONS_SOLESOURCE_H
