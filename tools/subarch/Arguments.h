//===- Arguments.h - The query tool's command line --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TOOLS_SUBARCH_ARGUMENTS_H
#define SUBARCH_TOOLS_SUBARCH_ARGUMENTS_H

#include "subarch/Support/Options.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace subarch {

/// The words after a command's name.
class Arguments {
public:
  /// A word with one dash is a name, unless it is one of \p Flags.
  static llvm::Expected<Arguments> parse(llvm::ArrayRef<const char *> Words,
                                         llvm::ArrayRef<Option> Flags);

  bool has(llvm::StringRef Name) const { return Values.contains(Name); }
  /// The last value given.
  llvm::StringRef get(llvm::StringRef Name, llvm::StringRef Default = "") const;
  llvm::ArrayRef<std::string> getAll(llvm::StringRef Name) const;
  bool wantsJSON() const { return Format == "json"; }

  std::vector<std::string> Operands;
  std::string Format;
  /// The whole command line.
  llvm::ArrayRef<const char *> Argv;

private:
  llvm::StringMap<std::vector<std::string>> Values;
};

} // namespace subarch

#endif // SUBARCH_TOOLS_SUBARCH_ARGUMENTS_H
