//===- Promises.h - Takes back what IR promises -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Real kernels rely on what the GPU does where C++ says nothing. That works as
// long as the optimizer does not know the values, so before it learns any, the
// IR must stop saying that such things never happen.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_PROMISES_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_PROMISES_H

#include "subarch/Arch/Vendor.h"
#include "llvm/IR/Function.h"

namespace subarch {

/// Drops each flag, attribute and assumption that promises more than the
/// machine does, and gives shifts the machine's meaning. This is for good.
void dropPromises(llvm::Function &F, Vendor V);

/// Gives local variables a value, so that reading one too early yields a number
/// that a branch can use.
void fillLocals(llvm::Function &F);
/// Takes that out again for those that have stayed in memory.
void unfillLocals(llvm::Function &F);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_PROMISES_H
