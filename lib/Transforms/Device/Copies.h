//===- Copies.h - Specialized copies of kernels -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_COPIES_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_COPIES_H

#include "subarch/Model/Plan.h"
#include "llvm/IR/Function.h"

namespace subarch {

/// The stock pipeline would do the same to a copy as to its original. So the
/// copy waits for its end with an empty body, and only its own attributes.
llvm::Function &addEmptyCopy(llvm::Function &Kernel, const CopyPlan &Plan,
                             llvm::ArrayRef<const llvm::MDNode *> Annotations,
                             bool IsRelocatable);

/// Gives an empty copy the code that its original has by now. They share the
/// variables, which belong to the module.
void fillCopy(llvm::Function &Copy, llvm::Function &Original);

/// Leaves a kernel that only returns.
void emptyKernel(llvm::Function &Kernel);

/// Whether a launch of \p Kernel has room for \p More small parameters.
bool hasRoomFor(const llvm::Function &Kernel, size_t More);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_COPIES_H
