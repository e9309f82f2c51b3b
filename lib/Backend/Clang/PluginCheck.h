//===- PluginCheck.h - Keeps plugins and clang in one release ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_CLANG_PLUGINCHECK_H
#define SUBARCH_LIB_BACKEND_CLANG_PLUGINCHECK_H

#include "llvm/Support/Error.h"

namespace subarch {

/// Whether \p Path is a Subarch plugin. Fails if it is for another LLVM.
llvm::Expected<bool> checkPlugin(llvm::StringRef Path);

/// Fails unless \p Clang is of the release that the driver was built with.
llvm::Error checkClang(llvm::StringRef Clang);

} // namespace subarch

#endif // SUBARCH_LIB_BACKEND_CLANG_PLUGINCHECK_H
