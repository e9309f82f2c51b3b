//===- KernelChoices.h - Choices between known kernels ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_ANALYSIS_HOST_KERNELCHOICES_H
#define SUBARCH_LIB_ANALYSIS_HOST_KERNELCHOICES_H

#include "VariableContents.h"
#include "subarch/Analysis/Host/HostKernels.h"

namespace subarch {

/// Knows the pointers that are a choice between kernels: by a condition, or
/// from a table that is never written.
class KernelChoices {
public:
  KernelChoices(llvm::ArrayRef<HostKernel> Kernels,
                VariableContents &Variables);

  /// The kernels that \p V may be. Nothing if it may be anything else but null.
  std::optional<llvm::SmallVector<const HostKernel *, 2>>
  kernelsOf(llvm::Value &V) const;

  /// Every use of the address of \p K, and of a choice that may be it, except
  /// for those that only make such a choice.
  llvm::SmallVector<llvm::Use *> usesOf(const HostKernel &K) const;

private:
  bool readTable(llvm::User &Holder, const HostKernel &K,
                 llvm::SetVector<llvm::Value *> &Choices) const;

  /// By stub and by handle.
  llvm::DenseMap<const llvm::Value *, const HostKernel *> ByAddress;
  VariableContents &Variables;
};

} // namespace subarch

#endif // SUBARCH_LIB_ANALYSIS_HOST_KERNELCHOICES_H
