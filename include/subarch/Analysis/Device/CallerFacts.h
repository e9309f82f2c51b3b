//===- CallerFacts.h - Facts along the call graph ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A device function runs under the launches of whichever kernels reach it, so
// it may assume the join of their facts. If a caller can be out of sight, it
// may assume nothing.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ANALYSIS_DEVICE_CALLERFACTS_H
#define SUBARCH_ANALYSIS_DEVICE_CALLERFACTS_H

#include "subarch/Facts/LaunchFacts.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Module.h"

namespace subarch {

using KernelFactsMap = llvm::MapVector<llvm::Function *, LaunchFacts>;

/// Carries each kernel's facts down its chains of direct calls.
class CallerFacts {
public:
  struct Node {
    /// The join over the kernels that reach the function by direct calls.
    std::optional<LaunchFacts> FromKernels;
    /// Whether a caller that is out of sight may reach the function too.
    bool Open = false;
    llvm::SmallVector<llvm::Function *, 2> Callers;
    llvm::SmallVector<llvm::Function *, 2> Callees;
  };

  CallerFacts(llvm::Module &M, const KernelFactsMap &Kernels);

  /// \p F must be a definition.
  const Node &node(const llvm::Function &F) const {
    return Nodes.find(&F)->second;
  }

  /// What holds whenever the body of \p F runs, beyond the table's limits.
  std::optional<LaunchFacts> factsInside(const llvm::Function &F) const;

  /// The same from a walk up from \p F alone. \p OfKernel gives nothing for a
  /// function that is no kernel.
  static std::optional<LaunchFacts> factsInside(
      const llvm::Function &F,
      llvm::function_ref<std::optional<LaunchFacts>(const llvm::Function &)>
          OfKernel);

  /// Whether a call to \p F is sure to run the body that the module holds, and
  /// no later pass makes new calls to it by name.
  static bool hasKnownBody(const llvm::Function &F);

private:
  llvm::DenseMap<const llvm::Function *, Node> Nodes;
};

} // namespace subarch

#endif // SUBARCH_ANALYSIS_DEVICE_CALLERFACTS_H
