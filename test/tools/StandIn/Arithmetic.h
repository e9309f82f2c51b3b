//===- Arithmetic.h - What a GPU makes of undefined arithmetic --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TEST_TOOLS_STANDIN_ARITHMETIC_H
#define SUBARCH_TEST_TOOLS_STANDIN_ARITHMETIC_H

#include "llvm/IR/Function.h"

namespace standin {

/// Has \p F wrap, shift and convert as a GPU does, and survive a division by
/// zero, whatever the CPU's back end would make of those.
void defineArithmetic(llvm::Function &F, bool IsAMD);

} // namespace standin

#endif // SUBARCH_TEST_TOOLS_STANDIN_ARITHMETIC_H
