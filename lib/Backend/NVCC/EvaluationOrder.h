//===- EvaluationOrder.h - What C++ leaves to the compiler ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Clang evaluates `dim3(next(), next())` from the left, and GCC on x86-64 from
// the right. A proof from clang's IR must hold for either.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_NVCC_EVALUATIONORDER_H
#define SUBARCH_LIB_BACKEND_NVCC_EVALUATIONORDER_H

#include "llvm/ADT/MapVector.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace subarch::nvcc {

using Declarations =
    llvm::MapVector<const llvm::Function *, const clang::FunctionDecl *>;

/// Makes unknown, in the unoptimized \p M, all that is read or written by
/// operands whose order matters and is left open. \p M must have columns.
void hideOpenOrders(const Declarations &Emitted, llvm::Module &M);

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_BACKEND_NVCC_EVALUATIONORDER_H
