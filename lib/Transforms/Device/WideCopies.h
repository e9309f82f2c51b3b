//===- WideCopies.h - Keeps 16-byte copies whole ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_WIDECOPIES_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_WIDECOPIES_H

#include "llvm/IR/Function.h"

namespace subarch {

/// Turns each small copy between aligned places in memory, such as the
/// assignment of a float4, into loads and stores of 16 bytes.
void widenCopies(llvm::Function &F);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_WIDECOPIES_H
