//===- Names.h - From GPU names to targets ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// docs/user/names.md lists the spellings.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ARCH_NAMES_H
#define SUBARCH_ARCH_NAMES_H

#include "subarch/Arch/Toolchain.h"

namespace subarch {

struct NameOptions {
  /// Names for sets, such as "all", stand for what this can build.
  Toolchain Tools;
  /// Hears of names that are understood but have no effect.
  std::function<void(const llvm::Twine &)> Warn = [](const llvm::Twine &) {};
};

/// Reads a list of names in any spelling. Every word counts, or is an error.
llvm::Expected<TargetList> parseTargets(llvm::StringRef Names,
                                        const NameOptions &Options = {});

/// Whether \p Flag is another tool's, and starts a list of names.
bool isNameFlag(llvm::StringRef Flag);

/// Reads a name that must stand for exactly one target.
llvm::Expected<Target> parseTarget(llvm::StringRef Name);

} // namespace subarch

#endif // SUBARCH_ARCH_NAMES_H
