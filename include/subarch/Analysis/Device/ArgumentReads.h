//===- ArgumentReads.h - Reads of a kernel's arguments ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ANALYSIS_DEVICE_ARGUMENTREADS_H
#define SUBARCH_ANALYSIS_DEVICE_ARGUMENTREADS_H

#include "subarch/Facts/LaunchFacts.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/Error.h"

namespace subarch {

using ArgumentReadMap = llvm::MapVector<llvm::Value *, LaunchValue>;

/// The parameters of \p Kernel that are integers or pointers, and its reads of
/// such fields in the structures that it never changes. A bool is an i1 here,
/// and has 8 bits as a LaunchValue.
ArgumentReadMap findArgumentReads(llvm::Function &Kernel);

/// The type of the parameter or field at the place of \p V, or null.
llvm::Type *typeOfArgument(const llvm::Function &Kernel, const LaunchValue &V);

/// Gives the integers of a facts file the widths that \p Kernel has for them.
llvm::Expected<ArgumentFacts> fitArguments(const llvm::Function &Kernel,
                                           const ArgumentFacts &Declared);

} // namespace subarch

#endif // SUBARCH_ANALYSIS_DEVICE_ARGUMENTREADS_H
