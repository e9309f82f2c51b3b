//===- GlobalIndices.h - 64-bit indices that fit 32 bits --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_GLOBALINDICES_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_GLOBALINDICES_H

#include "subarch/Analysis/Device/LaunchReads.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstrTypes.h"

namespace subarch {

using ReadMap = llvm::SmallMapVector<llvm::Instruction *, LaunchRead, 8>;

/// Finds block id * block size + thread id, and grid size * block size, where
/// the source asks for 64 bits. Only for a GPU that counts a launch's
/// work-items in 32 bits.
llvm::SmallVector<llvm::BinaryOperator *>
findWideIndices(llvm::Function &F, const ReadMap &Reads,
                const LaunchFacts &Facts);

/// Computes those in 32 bits. Returns whether there were any.
bool narrowIndices(llvm::ArrayRef<llvm::BinaryOperator *> Wide);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_GLOBALINDICES_H
