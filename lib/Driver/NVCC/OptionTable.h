//===- OptionTable.h - nvcc's options ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_NVCC_OPTIONTABLE_H
#define SUBARCH_LIB_DRIVER_NVCC_OPTIONTABLE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace subarch::nvcc {

enum class Opt {
#define OPTION(ID, ...) ID,
#include "Options.def"
};

enum class Treatment {
  /// Clang's words go into the command of every source.
  ForSources,
  /// They go only into the commands of CUDA sources.
  ForCUDA,
  /// Code asks for the option by its ID.
  Read,
  Ignored,
  Refused,
};

/// A row of Options.def.
struct OptionInfo {
  Opt ID;
  llvm::StringRef Long, Short, Value;
  Treatment How;
  llvm::StringRef Clang, Note;

  bool isList() const { return Value.ends_with(",..."); }
  bool hasChoices() const { return !Value.empty() && Value == Value.lower(); }
  std::vector<std::string> clangWords(llvm::StringRef Given) const;
};

llvm::ArrayRef<OptionInfo> allOptions();
/// \p Name is the long or the short one, with its dashes.
const OptionInfo *findOption(llvm::StringRef Name);
inline const OptionInfo &infoOf(Opt ID) {
  return allOptions()[static_cast<size_t>(ID)];
}

void printOptions(llvm::raw_ostream &OS);
/// Prints docs/user/nvcc-options.md.
void printOptionsPage(llvm::raw_ostream &OS);

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_DRIVER_NVCC_OPTIONTABLE_H
