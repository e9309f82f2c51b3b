//===- DriverContext.h - The state of one command ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_CLANG_DRIVERCONTEXT_H
#define SUBARCH_LIB_BACKEND_CLANG_DRIVERCONTEXT_H

#include "Command/CommandLine.h"
#include "subarch/Arch/Installation.h"
#include "llvm/Support/WithColor.h"

namespace subarch {

/// What every part of the driver needs to know.
struct DriverContext {
  /// The name to use in messages, such as "subarch-clang++".
  std::string Program;
  /// The real clang or clang++.
  std::string Clang;
  Installation Tree;
  CommandLine Line;
  Toolkits SDK;

  Toolchain toolchain() const { return {SDK.CUDAVersion, compat::Release}; }
};

/// Obeys -w.
inline void warn(const DriverContext &Context, const llvm::Twine &Message) {
  if (!Context.Line.has(options::OPT_w))
    llvm::WithColor::warning(llvm::errs(), Context.Program) << Message << '\n';
}

} // namespace subarch

#endif // SUBARCH_LIB_BACKEND_CLANG_DRIVERCONTEXT_H
