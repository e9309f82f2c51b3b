//===- Reciprocal.h - Division by a multiplier and a shift ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The method is that of Granlund and Montgomery, "Division by Invariant
// Integers using Multiplication" (1994), figures 4.1 and 5.1. It is exact for
// every dividend, at any width.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_RECIPROCAL_H
#define SUBARCH_LIB_TRANSFORMS_RECIPROCAL_H

#include "subarch/Model/Plan.h"
#include "llvm/IR/IRBuilder.h"

namespace subarch {

/// Both have the divisor's type.
struct Reciprocal {
  llvm::Value *Multiplier;
  llvm::Value *Shift;
};

/// Emits the host's half. \p D must be positive as a signed number.
Reciprocal createReciprocal(llvm::IRBuilder<> &B, llvm::Value *D,
                            Divisor::Dividends Form);

/// Emits the device's half: \p X divided by that divisor, rounded toward zero.
llvm::Value *createQuotient(llvm::IRBuilder<> &B, llvm::Value *X, Reciprocal R,
                            Divisor::Dividends Form);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_RECIPROCAL_H
