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

/// Gives the arguments of a facts file their widths. It leaves out alignments
/// and the fields of structures, for which PTX has no types.
llvm::Expected<ArgumentFacts> fitArguments(const Function &Kernel,
                                           const ArgumentFacts &Declared);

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
