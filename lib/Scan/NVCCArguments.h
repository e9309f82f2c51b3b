//===- NVCCArguments.h - A command line in nvcc's grammar -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SCAN_NVCCARGUMENTS_H
#define SUBARCH_LIB_SCAN_NVCCARGUMENTS_H

#include "Command/NVCCOptions.h"
#include "Driver/Wrapper/Invocation.h"
#include "llvm/Support/Error.h"

namespace subarch::nvcc {

/// One value of an option; a list gives several.
struct Argument {
  Opt ID;
  std::string Value;
};

class Arguments {
public:
  /// Also reads options files, and nvcc's variables for flags.
  static llvm::Expected<Arguments> parse(llvm::ArrayRef<const char *> Given);

  const Argument *last(std::initializer_list<Opt> IDs) const;
  template <typename... IDs> bool has(IDs... Wanted) const {
    return last({Wanted...});
  }
  /// The last value, or \p Default.
  llvm::StringRef value(Opt ID, llvm::StringRef Default = "") const;
  /// For an option that takes true or false.
  bool isOn(Opt ID, bool Default) const {
    return has(ID) ? value(ID) == "true" : Default;
  }
  Words values(Opt ID) const;

  /// The values of options for other tools are single words. One of clang's or
  /// GCC's counts as -Xcompiler's.
  std::vector<Argument> Options;
  Words Inputs;
  /// Options that neither the table nor clang has.
  Words Unknown;
  /// Only has what is meant for Subarch.
  Invocation Ours;
};

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_SCAN_NVCCARGUMENTS_H
