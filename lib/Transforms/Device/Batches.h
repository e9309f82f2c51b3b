//===- Batches.h - Asks for several rounds' data at once --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_BATCHES_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_BATCHES_H

#include "subarch/Arch/Vendor.h"
#include "llvm/IR/PassManager.h"

namespace subarch {

/// Has each loop that waits for a few bytes in every round load those of
/// several rounds first. Returns how many loops it has changed.
unsigned batchLoops(llvm::Function &F, Vendor V,
                    llvm::FunctionAnalysisManager &AM);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_BATCHES_H
