//===- Simplify.h - Optimizes what facts have changed -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_SIMPLIFY_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_SIMPLIFY_H

#include "subarch/Arch/Vendor.h"
#include "llvm/IR/PassManager.h"

namespace subarch {

/// For code that no pipeline has seen: puts local variables in registers, and
/// has each accessor called once. It shows which values are the same.
void exposeValues(llvm::Function &F, Vendor V,
                  llvm::FunctionAnalysisManager &AM);

/// The stock pipeline leaves the last rounds of an unrolled loop to a loop that
/// it keeps rolled. This lets simplify() unroll that one, if a fact gives its
/// count. It must run before the facts are folded.
void markLastRounds(llvm::Function &F, llvm::FunctionAnalysisManager &AM);

/// Propagates constants and ranges, unrolls the loops that they have made
/// short, and shows the divisions that they have made safe.
void simplify(llvm::Function &F, llvm::FunctionAnalysisManager &AM);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_SIMPLIFY_H
