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

/// Fills in what \p Kernel reads, and what it and its callees may do.
void readKernel(const Module &M, const Function &Kernel, bool IsRelocatable,
                DeviceKernel &Record);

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
  /// If set, the edit makes a copy of this name.
  llvm::StringRef Copy;
};

/// The module's text with the edits, and otherwise unchanged. They must be in
/// the order of their kernels, each before those that make its copies.
std::string rewrite(const Module &M, llvm::ArrayRef<KernelEdit> Edits);

} // namespace subarch::ptx

#endif // SUBARCH_PTX_KERNELS_H
