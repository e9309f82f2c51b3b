//===- Kernels.h - Reads and edits PTX's kernels ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_PTX_KERNELS_H
#define SUBARCH_PTX_KERNELS_H

#include "subarch/Model/Records.h"
#include "subarch/PTX/Module.h"

namespace subarch::ptx {

/// What \p Kernel and its callees may do, as far as proofs depend on it.
Effects effectsOf(const Module &M, const Function &Kernel, bool IsRelocatable);

/// Gives the arguments of a facts file their widths. PTX has no types for the
/// fields of structures, so it leaves out any that is not among \p Fields.
llvm::Expected<ArgumentFacts>
fitArguments(const Function &Kernel, const ArgumentFacts &Declared,
             const ValueRanges &Fields,
             llvm::function_ref<void(const llvm::Twine &)> Warn);

struct KernelEdit {
  const Function *Kernel;
  PTXDirectives Directives;
  LaunchFacts Facts;
  /// Whether it is to trap on a launch that breaks the facts.
  bool Checks = false;
};

/// The module's text with the edits, and otherwise unchanged.
std::string rewrite(const Module &M, llvm::ArrayRef<KernelEdit> Edits);

} // namespace subarch::ptx

#endif // SUBARCH_PTX_KERNELS_H
