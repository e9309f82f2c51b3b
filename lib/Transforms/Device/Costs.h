//===- Costs.h - Estimates what a kernel costs ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_COSTS_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_COSTS_H

#include "subarch/Model/Plan.h"
#include "llvm/IR/Function.h"

namespace subarch {

/// The rounds of a batch, which is also what a loop is taken to run.
inline constexpr unsigned BatchRounds = 4;

enum class LoopRole {
  /// Each of its rounds is a batch.
  Batches,
  /// It does what batches or merged threads leave over.
  Remainder,
};

/// Notes the role of the loop that \p Latch closes, and keeps it rolled.
void markLoop(llvm::Instruction &Latch, LoopRole Role);

/// Whether \p Address is in a local variable or a parameter.
bool isPrivate(const llvm::Value *Address);

/// Whether \p I is a load or a store that may reach global memory.
bool isGlobalAccess(const llvm::Instruction &I);

/// Zero for a function that is not optimized.
Cost costOf(llvm::Function &F);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_COSTS_H
