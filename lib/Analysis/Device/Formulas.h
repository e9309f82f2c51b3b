//===- Formulas.h - A kernel's integers as polynomials ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An index such as blockIdx.x * 256 + threadIdx.x is a polynomial of the
// launch's values and of the thread's own. Putting the extremes in place of the
// latter turns a question about every thread into a condition on the launch
// alone.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_ANALYSIS_DEVICE_FORMULAS_H
#define SUBARCH_LIB_ANALYSIS_DEVICE_FORMULAS_H

#include "Assumptions.h"
#include "subarch/Analysis/Device/ArgumentReads.h"
#include "subarch/Analysis/Device/LaunchReads.h"

namespace llvm {
class ICmpInst;
class Loop;
class PHINode;
} // namespace llvm

namespace subarch {

/// What a member assumes on its way stays assumed if it fails, so each use
/// belongs inside attempt().
class Formulas : public Assumptions {
public:
  Formulas(llvm::Function &Kernel, Vendor V, const LaunchFacts &Facts,
           llvm::ArrayRef<LaunchSample> Samples);

  /// A polynomial that equals \p V, or an unknown one.
  Polynomial exact(llvm::Value *V, bool IsSigned);
  /// One that differs from \p V by a multiple of 2 to its width.
  Polynomial wrapped(llvm::Value *V);
  /// As require(), for every thread of the launch.
  bool holds(const Polynomial &P, Odds Needed);
  /// Whether \p Compare has the outcome \p Wanted in every thread. With \p
  /// First, that is asked only of the first round of that loop.
  bool isAlways(llvm::ICmpInst &Compare, bool Wanted,
                const llvm::Loop *First = nullptr);

  const ArgumentReadMap Arguments;
  /// The bounds of a loop's counter serve for an offset, but are too loose to
  /// decide a comparison.
  bool FollowsCounters = false;

private:
  /// A thread's own value, between two polynomials of the earlier ones. With a
  /// Divisor, it is Most divided by that, and Most is not negative.
  struct Local {
    Polynomial Least, Most;
    int64_t Divisor = 1;
    /// What sets it apart from others with those bounds.
    const llvm::Value *Source = nullptr;
    std::optional<LaunchRead> Read;
  };
  Polynomial local(const Local &L);
  Polynomial ofRead(LaunchRead Read);
  Polynomial ofInstruction(llvm::Instruction &I);
  Polynomial ofCounter(llvm::PHINode &Counter);
  Polynomial ofQuotient(llvm::Value *Dividend, int64_t Divisor, bool IsSigned);
  bool spend() { return Budget && Budget--; }

  LaunchReadMatcher Matcher;
  bool IsUniform;
  const llvm::Loop *FirstRound = nullptr;
  std::vector<Local> Locals;
  /// Steps that are left for the whole kernel. Running out only loses gains.
  unsigned Budget = 20000;
  unsigned Depth = 0;
};

} // namespace subarch

#endif // SUBARCH_LIB_ANALYSIS_DEVICE_FORMULAS_H
