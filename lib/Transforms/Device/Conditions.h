//===- Conditions.h - Uses how a launch's values relate ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_CONDITIONS_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_CONDITIONS_H

#include "subarch/Model/Plan.h"
#include "llvm/IR/PassManager.h"

namespace subarch {

class Formulas;

/// Any kernel uses the conditions that were proved. A copy also takes those
/// that its samples meet, and its guard then tests them.
class ConditionUser {
public:
  /// \p Copy is null unless the kernel is one.
  ConditionUser(llvm::Function &Kernel, const Arch &A, CopyPlan *Copy,
                llvm::FunctionAnalysisManager &AM)
      : Kernel(&Kernel), A(A), Copy(Copy), AM(AM) {}

  /// Decides the comparisons and loops that the conditions decide.
  void decide();
  /// Has a copy multiply where it would divide. Returns the kernel, which is
  /// then a new function.
  llvm::Function &useReciprocals();
  /// Has each thread of a copy do the work of several, if \p LeastThreads are
  /// then left. Returns false if the kernel is not of that kind.
  bool merge(uint32_t LeastThreads);
  /// Makes addresses cheaper. Any later pass would undo that.
  void rewriteAddresses();

private:
  /// Runs \p Step, and adds what that has assumed to a copy's guard and facts.
  void withFormulas(llvm::function_ref<void(Formulas &)> Step);

  llvm::Function *Kernel;
  const Arch &A;
  CopyPlan *Copy;
  llvm::FunctionAnalysisManager &AM;
};

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_CONDITIONS_H
