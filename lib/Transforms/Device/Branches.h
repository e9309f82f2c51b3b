//===- Branches.h - Decides what the launch decides -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_BRANCHES_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_BRANCHES_H

#include "Analysis/Device/Formulas.h"

namespace llvm {
class LoopInfo;
} // namespace llvm

namespace subarch {

/// Assumes that the arguments which count or index something are not negative
/// and fit 31 bits, and that those which limit a loop are not 0.
void assumeUsualSizes(llvm::LoopInfo &Loops, Formulas &Launch);

/// Folds the comparisons that every thread answers alike, such as a bounds
/// check, and ends the loops that run once. Returns whether there were any.
bool decideBranches(llvm::Function &Kernel, llvm::LoopInfo &Loops,
                    Formulas &Launch);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_BRANCHES_H
