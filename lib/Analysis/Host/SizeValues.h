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

#include "VariableContents.h"
#include "llvm/IR/ConstantRange.h"

namespace llvm {
class DominatorTree;
class LazyValueInfo;
} // namespace llvm

namespace subarch {

/// A few ranges rather than one, so that {0, 256} is exactly 256 once the
/// illegal 0 is gone, and a doubling loop ends at its last power of two.
using ValueSet = llvm::SmallVector<llvm::ConstantRange, 4>;

/// Refines LazyValueInfo, whose ranges for each use and edge it builds on.
class SizeValues {
public:
  SizeValues(llvm::LazyValueInfo &Ranges, const llvm::DominatorTree &Dominators,
             VariableContents &Variables)
      : Ranges(Ranges), Dominators(Dominators), Variables(Variables) {}

  /// A superset of the values of the integer that \p U uses.
  ValueSet at(const llvm::Use &U);

  /// A limit on the product of \p Factors, where some are at most what is left
  /// of a number once it is divided by the others. Or else UINT32_MAX.
  static uint32_t limitOfProduct(llvm::ArrayRef<llvm::Value *> Factors);

  /// The constants that \p V may be chosen from or clamped to, if there are no
  /// more than a few. It may have other values too.
  llvm::SmallVector<uint64_t> likelyValues(llvm::Value &V);

  /// Whether \p V is the low part of a value that only a negative sign can
  /// make large.
  bool isCutFromClamp(llvm::Value &V);

  /// A parameter, load or call that \p V depends on and that is not a constant.
  llvm::Value *findUnknown(llvm::Value &V);

private:
  void solve(llvm::Instruction &Root);
  ValueSet known(llvm::Value *V, llvm::BasicBlock &Block,
                 llvm::ConstantRange Within) const;
  ValueSet known(const llvm::Use &U) const;
  ValueSet evaluate(llvm::Instruction &I);
  ValueSet underConditionsOf(llvm::Instruction &Place, llvm::Value &V,
                             unsigned Depth);

  llvm::LazyValueInfo &Ranges;
  const llvm::DominatorTree &Dominators;
  VariableContents &Variables;
  llvm::DenseMap<llvm::Value *, ValueSet> Solved;
};

} // namespace subarch

#endif // SUBARCH_LIB_ANALYSIS_HOST_SIZEVALUES_H
