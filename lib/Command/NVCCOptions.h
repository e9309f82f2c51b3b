//===- NVCCOptions.h - nvcc's options ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_COMMAND_NVCCOPTIONS_H
#define SUBARCH_LIB_COMMAND_NVCCOPTIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace subarch::nvcc {

enum class Opt {
#define OPTION(ID, ...) ID,
#include "NVCCOptions.def"
};

/// What the scan does with an option.
enum class Treatment {
  /// It changes what a source means, so clang's words for it are used too.
  Source,
  /// Code asks for the option by its ID.
  Read,
  /// It only goes to nvcc.
  Passed,
  /// It would change what nvcc writes, and goes nowhere.
  Dropped,
};

/// A row of NVCCOptions.def.
struct OptionInfo {
  Opt ID;
  llvm::StringRef Long, Short, Value;
  Treatment How;
  llvm::StringRef Clang;

  bool isList() const { return Value.ends_with(",..."); }
  std::vector<std::string> clangWords(llvm::StringRef Given) const;
};

/// \p Name is the long or the short one, with its dashes.
const OptionInfo *findOption(llvm::StringRef Name);
const OptionInfo &infoOf(Opt ID);

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_COMMAND_NVCCOPTIONS_H
