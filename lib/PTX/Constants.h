//===- Constants.h - The reads that may become constants --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_PTX_CONSTANTS_H
#define SUBARCH_LIB_PTX_CONSTANTS_H

#include "subarch/PTX/Module.h"
#include "llvm/ADT/MapVector.h"

namespace subarch::ptx {

/// What becomes of each instruction that changes.
using Replacements = llvm::MapVector<const Instruction *, std::string>;

/// Puts in the sizes, indices and arguments that \p Facts fix, and the integers
/// that follow from them. It leaves what could make ptxas change a result.
Replacements foldConstants(const Module &M, const Function &Kernel,
                           const LaunchFacts &Facts);

/// The size or index that \p I moves into a register, if it does.
std::optional<LaunchRead> sizeReadBy(const Instruction &I);

} // namespace subarch::ptx

#endif // SUBARCH_LIB_PTX_CONSTANTS_H
