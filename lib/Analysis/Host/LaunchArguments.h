//===- LaunchArguments.h - Proves facts of a launch's arguments -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_ANALYSIS_HOST_LAUNCHARGUMENTS_H
#define SUBARCH_LIB_ANALYSIS_HOST_LAUNCHARGUMENTS_H

#include "SizeValues.h"
#include "subarch/Facts/FactsFile.h"

namespace subarch {

/// What one launch passes for each value. The operand is null if it is unknown.
using LaunchOperands = llvm::SmallVector<std::pair<LaunchValue, llvm::Use *>>;

/// The ranges of the integers, and the pointers that are aligned.
ArgumentFacts proveArguments(const LaunchOperands &Operands, SizeValues &Sizes);

/// Adds to \p Site how the grid's \p Axis relates to an argument, if \p Size is
/// a form of (N + C) / D + K. No runtime takes more blocks than \p MaxGrid.
void relateGrid(unsigned Axis, llvm::Value &Size, uint32_t MaxGrid,
                const LaunchOperands &Operands, LaunchSite &Site);

/// Whether \p Step moves a pointer by a multiple of PointerAlignment.
bool keepsAlignment(const llvm::GetElementPtrInst &Step);

} // namespace subarch

#endif // SUBARCH_LIB_ANALYSIS_HOST_LAUNCHARGUMENTS_H
