//===- Hiding.h - Keeps facts from some operands ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A fact serves integer arithmetic, addresses and branches. Elsewhere a known
// operand could change a result: compilers round, approximate and convert
// floats in other ways than the GPU, and take a division by zero to be
// unreachable. So those operands pass through an unknown function while the
// facts are folded. Any that has become a constant is then mixed with a zero
// that only the GPU knows, which hides it from the back end and ptxas too.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_HIDING_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_HIDING_H

#include "subarch/Arch/Vendor.h"
#include "llvm/Analysis/LoopInfo.h"

namespace subarch {

/// \p IsRelocatable says that a call out of the module may yet be inlined.
/// Returns whether there was any such operand.
bool hideOperands(llvm::Function &F, bool IsRelocatable);

/// Shows the operands of each division that \p IsDefined approves, given its
/// true divisor. Returns whether there was one.
bool revealDivisions(
    llvm::Function &F,
    llvm::function_ref<bool(llvm::Instruction &, llvm::Use &)> IsDefined);

/// Whether \p Call is a function of its operands alone, so that it matters
/// neither which thread makes it nor when.
bool isPlainArithmetic(const llvm::CallBase &Call);

/// Leaves no call of the unknown function in \p F.
void settleOperands(llvm::Function &F, Vendor V,
                    llvm::FunctionAnalysisManager &AM);

/// Whether a compiler could unroll \p L in full.
bool hasFixedRounds(const llvm::Loop &L, llvm::FunctionAnalysisManager &AM);
/// Whether a compiler could work out \p V, if need be by unrolling loops.
bool isComputable(const llvm::Value &V, llvm::Function &F,
                  llvm::FunctionAnalysisManager &AM);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_HIDING_H
