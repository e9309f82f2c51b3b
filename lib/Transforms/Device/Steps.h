//===- Steps.h - Keeps the step of a stride loop unknown --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_STEPS_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_STEPS_H

#include "GlobalIndices.h"

namespace llvm {
class LoopInfo;
} // namespace llvm

namespace subarch {

/// With a constant step, ptxas and AMDGPU unroll a stride loop to several times
/// its length, and it executes no less. So each such step gets a read of its
/// own, which is to stay; unless the constant would give the loop only a few
/// rounds. Returns those reads, which it adds to \p Reads.
llvm::SmallPtrSet<llvm::Instruction *, 4>
separateSteps(llvm::LoopInfo &Loops, ReadMap &Reads, KnownValues &Known);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_STEPS_H
