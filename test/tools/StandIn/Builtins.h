//===- Builtins.h - The vendors' intrinsics, on the CPU ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TEST_TOOLS_STANDIN_BUILTINS_H
#define SUBARCH_TEST_TOOLS_STANDIN_BUILTINS_H

#include "llvm/ADT/StringRef.h"

namespace standin {

/// The host function that does the work of \p Name, or null. \p Signature has a
/// letter for the result and each parameter: v for void, b for i1, i for i32, l
/// for i64, f for float, d for double and p for a pointer.
void *findBuiltin(llvm::StringRef Name, llvm::StringRef Signature);

} // namespace standin

#endif // SUBARCH_TEST_TOOLS_STANDIN_BUILTINS_H
