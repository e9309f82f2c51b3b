//===- SizeValues.h - The values that a launch size can take ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LazyValueInfo keeps one range for a value, which loses choices such as 64 or
// 256. This keeps a few ranges, and follows values through constant tables and
// internal variables.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_ANALYSIS_HOST_SIZEVALUES_H
#define SUBARCH_LIB_ANALYSIS_HOST_SIZEVALUES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Instructions.h"

namespace llvm {
class DominatorTree;
class LazyValueInfo;
} // namespace llvm

namespace subarch {

/// A few ranges rather than one, so that {0, 256} is exactly 256 once the
/// illegal 0 is gone, and a doubling loop ends at its last power of two.
using ValueSet = llvm::SmallVector<llvm::ConstantRange, 4>;

/// What the whole module does with its internal variables.
class VariableContents {
public:
  /// Every value that \p Load can yield, if it reads such a variable or a local
  /// list.
  std::optional<ValueSet> valuesOf(llvm::LoadInst &Load);

private:
  struct Writes {
    bool AllKnown = false;
    /// Each replaces the whole variable.
    llvm::SmallVector<llvm::ConstantInt *, 2> Values;
  };
  const Writes &writesTo(llvm::GlobalVariable &Variable);

  llvm::DenseMap<llvm::GlobalVariable *, Writes> Cache;
};

/// Refines LazyValueInfo, whose ranges for each use and edge it builds on.
class SizeValues {
public:
  SizeValues(llvm::LazyValueInfo &Ranges, const llvm::DominatorTree &Dominators,
             VariableContents &Variables)
      : Ranges(Ranges), Dominators(Dominators), Variables(Variables) {}

  /// A superset of the values of the integer that \p U uses.
  ValueSet at(const llvm::Use &U);

  /// A parameter, load or call that \p V depends on and that is not a constant.
  llvm::Value *findUnknown(llvm::Value &V);

private:
  void solve(llvm::Instruction &Root);
  ValueSet known(llvm::Value *V, llvm::BasicBlock &Block,
                 llvm::ConstantRange Within) const;
  ValueSet known(const llvm::Use &U) const;
  ValueSet evaluate(llvm::Instruction &I);

  llvm::LazyValueInfo &Ranges;
  const llvm::DominatorTree &Dominators;
  VariableContents &Variables;
  llvm::DenseMap<llvm::Value *, ValueSet> Solved;
};

} // namespace subarch

#endif // SUBARCH_LIB_ANALYSIS_HOST_SIZEVALUES_H
