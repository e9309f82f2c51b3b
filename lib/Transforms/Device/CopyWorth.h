//===- CopyWorth.h - Drops the copies that gained nothing -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_COPYWORTH_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_COPYWORTH_H

#include "subarch/Exchange/Exchange.h"
#include "llvm/IR/Module.h"

namespace subarch {

/// Erases such copies from \p M and from \p Answer, and remarks on every copy.
void dropWorthlessCopies(llvm::Module &M, Vendor V, JobAnswer &Answer);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_COPYWORTH_H
