//===- RegisterFlow.h - Values in a kernel of PTX ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_PTX_REGISTERFLOW_H
#define SUBARCH_LIB_PTX_REGISTERFLOW_H

#include "subarch/PTX/Module.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

namespace subarch::ptx {

/// Follows values through a kernel's registers, in any order of its blocks.
class RegisterFlow {
public:
  explicit RegisterFlow(const Function &Kernel) : Kernel(Kernel) {
    for (const Instruction &I : Kernel.Body)
      for (llvm::StringRef Name : namesIn(I.result()))
        Definitions[Name].push_back(&I);
  }

  llvm::ArrayRef<const Instruction *>
  definitionsOf(llvm::StringRef Name) const {
    auto Found = Definitions.find(Name);
    return Found == Definitions.end() ? llvm::ArrayRef<const Instruction *>()
                                      : Found->second;
  }
  /// The instructions that \p Operands are computed from, back to loads.
  llvm::SetVector<const Instruction *>
  behind(llvm::ArrayRef<llvm::StringRef> Operands) const;
  /// The operands of approximations that ptxas may come to know, once it knows
  /// what \p IsFixed instructions give.
  llvm::SmallVector<llvm::StringRef> knowableApproximations(
      llvm::function_ref<bool(const Instruction &)> IsFixed) const;
  bool mayReorderExchange() const;

private:
  const Function &Kernel;
  llvm::DenseMap<llvm::StringRef, llvm::SmallVector<const Instruction *, 1>>
      Definitions;
};

} // namespace subarch::ptx

#endif // SUBARCH_LIB_PTX_REGISTERFLOW_H
