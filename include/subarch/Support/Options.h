//===- Options.h - NAME and NAME=VALUE --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The driver's own flags, the query tool's, and those of passes all go through
// this.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_SUPPORT_OPTIONS_H
#define SUBARCH_SUPPORT_OPTIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <functional>

namespace subarch {

struct Option {
  llvm::StringRef Name;
  /// What a value looks like: "" for an option that takes none, and in brackets
  /// if it may be left out.
  llvm::StringRef Value;
  llvm::StringRef Help;
  std::function<llvm::Error(llvm::StringRef Value)> Apply = nullptr;

  /// "NAME" or "NAME=VALUE".
  std::string usage() const {
    return (Name + (Value.empty() ? "" : "=") + Value).str();
  }
};

struct ParsedOption {
  llvm::StringRef Name, Value;
};

/// Takes the option at the front of \p Words, whose value may be the next word,
/// and applies it. An unknown option is an error that suggests a known one.
llvm::Expected<ParsedOption> takeOption(llvm::ArrayRef<Option> Options,
                                        llvm::ArrayRef<const char *> &Words);

} // namespace subarch

#endif // SUBARCH_SUPPORT_OPTIONS_H
