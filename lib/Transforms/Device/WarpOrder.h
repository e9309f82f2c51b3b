//===- WarpOrder.h - Keeps a warp's accesses in order -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Old code passes values between the lanes of a warp with no barrier. It works
// as long as the compiler cannot tell the addresses apart, or has branches
// between the accesses, and a fact may end both. So every access to memory that
// the function writes is pinned while the facts are folded. Afterwards it is
// let go, unless another lane could see it move.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_WARPORDER_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_WARPORDER_H

#include "subarch/Facts/LaunchFacts.h"
#include "llvm/IR/PassManager.h"

namespace subarch {

/// Returns whether there was any such access.
bool pinAccesses(llvm::Function &F, llvm::FunctionAnalysisManager &AM);

bool isPinned(const llvm::Instruction &I);

/// Keeps rolled each loop that has no barrier, and works out its addresses in
/// shared memory by more than a step. Such a loop is how a warp sums or scans
/// in step, and unrolling it is what would show those addresses.
void holdRacingLoops(llvm::Function &F, llvm::FunctionAnalysisManager &AM);

/// Lets go of the pinned accesses, or keeps their order in the vendor's way.
void settleAccesses(llvm::Function &F, const Arch &A, const LaunchFacts &Facts,
                    llvm::FunctionAnalysisManager &AM);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_WARPORDER_H
