//===- LaunchCall.h - The operands of a launch call -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ANALYSIS_HOST_LAUNCHCALL_H
#define SUBARCH_ANALYSIS_HOST_LAUNCHCALL_H

#include "subarch/Analysis/Host/Stub.h"

namespace subarch {

/// A call of cudaLaunchKernel or one of its relatives.
struct LaunchCall {
  /// The handle of the kernel.
  llvm::Use *Kernel = nullptr;
  /// In the order of SizeIndex.
  llvm::SmallVector<llvm::Value *> Sizes;
  /// The array of pointers to the kernel's arguments.
  llvm::Value *Arguments = nullptr;
  unsigned ArgumentsOperand = 0;
  llvm::Value *Stream = nullptr;
  /// An i1. It is true if the launch may be cooperative, in clusters, or tied
  /// in another way to the very kernel that it names.
  llvm::Value *HasAttributes = nullptr;

  /// Emits before \p Call what reads its operands. Nothing for a call of any
  /// other kind or form.
  static std::optional<LaunchCall> unpack(llvm::CallBase &Call);
};

/// Has a call that unpack() knows launch \p New blocks along x, and not \p Old.
void replaceGridWidth(llvm::CallBase &Call, llvm::Value *Old, llvm::Value *New);

/// The operand of \p Call that names a kernel, if it calls the runtime and has
/// one.
llvm::Use *kernelOperandOf(llvm::CallBase &Call);

bool isCooperativeLaunch(const llvm::CallBase &Call);

/// For a call of kind Setting, emits the test that it changes nothing but the
/// kernel's limit on dynamic shared memory. Its last operand is then that
/// limit.
llvm::Value *createSetsSharedLimit(llvm::IRBuilder<> &B, llvm::CallBase &Call);

} // namespace subarch

#endif // SUBARCH_ANALYSIS_HOST_LAUNCHCALL_H
