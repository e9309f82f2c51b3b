//===- ToolOutput.h - The GPUs in what a tool prints ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_ARCH_NAMES_TOOLOUTPUT_H
#define SUBARCH_LIB_ARCH_NAMES_TOOLOUTPUT_H

#include "llvm/Support/Error.h"
#include <string>

namespace subarch {

/// Turns what a known tool prints into a list of names. Other text is kept.
llvm::Expected<std::string> namesInOutput(llvm::StringRef Text);

} // namespace subarch

#endif // SUBARCH_LIB_ARCH_NAMES_TOOLOUTPUT_H
