//===- Fold.h - Turns facts into constants and ranges -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_FOLD_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_FOLD_H

#include "subarch/Analysis/Device/RecordedFacts.h"
#include "subarch/Arch/Arch.h"
#include "llvm/IR/PassManager.h"

namespace subarch {

/// The facts recorded on \p F, within the limits of \p A.
LaunchFacts factsOf(const llvm::Function &F, const Arch &A);

/// Whether the limits on \p F make a read a constant, decide a comparison or
/// narrow an index.
bool gainsFromLimits(llvm::Function &F, const Arch &A);

/// Turns each read of the launch's geometry and arguments into a constant or
/// gives it a range, from the facts recorded on \p F. Without \p FoldsSteps,
/// the step of a long stride loop stays a read. Returns whether \p F changed.
bool foldReads(llvm::Function &F, const Arch &A,
               llvm::FunctionAnalysisManager &AM, bool FoldsSteps = false);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_FOLD_H
