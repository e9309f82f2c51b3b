//===- LowerToCPU.h - Makes device IR run on the host -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TEST_TOOLS_STANDIN_LOWERTOCPU_H
#define SUBARCH_TEST_TOOLS_STANDIN_LOWERTOCPU_H

#include "llvm/IR/Module.h"

namespace standin {

/// Turns special registers into loads from State, intrinsics into calls of
/// builtins, and each range on a read into a test. What has no builtin is
/// reported when a thread reaches it. Returns the bytes of all __shared__
/// variables, after which dynamic shared memory starts.
size_t lowerToCPU(llvm::Module &M);

/// Adds `void NAME(void **Arguments)`, which calls \p Kernel.
void addEntry(llvm::Function &Kernel, const llvm::Twine &Name);

} // namespace standin

#endif // SUBARCH_TEST_TOOLS_STANDIN_LOWERTOCPU_H
