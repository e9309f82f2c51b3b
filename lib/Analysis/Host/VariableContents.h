//===- VariableContents.h - What a load can yield ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_ANALYSIS_HOST_VARIABLECONTENTS_H
#define SUBARCH_LIB_ANALYSIS_HOST_VARIABLECONTENTS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

namespace subarch {

/// What the whole module does with its internal variables.
class VariableContents {
public:
  using Constants = llvm::SmallSetVector<llvm::Constant *, 4>;

  /// Every value that \p Load can yield, if it reads such a variable, a table
  /// of constants or a local list.
  std::optional<Constants> valuesOf(llvm::LoadInst &Load);

private:
  struct Writes {
    bool AllKnown = false;
    /// Each replaces the whole variable.
    llvm::SmallVector<llvm::ConstantInt *, 2> Values;
  };
  const Writes &writesTo(llvm::GlobalVariable &Variable);

  llvm::DenseMap<llvm::GlobalVariable *, Writes> Cache;
};

} // namespace subarch

#endif // SUBARCH_LIB_ANALYSIS_HOST_VARIABLECONTENTS_H
