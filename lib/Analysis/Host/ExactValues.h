//===- ExactValues.h - Hides what compilers may choose ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_ANALYSIS_HOST_EXACTVALUES_H
#define SUBARCH_LIB_ANALYSIS_HOST_EXACTVALUES_H

#include "llvm/IR/Module.h"

namespace subarch {

/// The analysis simplifies a copy of the host module, which the real compile
/// may not do, or may do differently. This leaves the copy only integer
/// arithmetic, memory and control flow to simplify, whose results no compiler
/// may choose. Library functions must be unknown to its passes too.
void keepOnlyExactValues(llvm::Module &M);

} // namespace subarch

#endif // SUBARCH_LIB_ANALYSIS_HOST_EXACTVALUES_H
