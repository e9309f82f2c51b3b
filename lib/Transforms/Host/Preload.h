//===- Preload.h - Loads copies with their original -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// CUDA loads a kernel at its first use, which may wait for the kernels that are
// running. A program whose kernels wait for each other therefore uses each one
// beforehand, by a query or a launch. Whichever version that use names, it must
// load them all. That use may be in a file that has no hooks, so a kernel that
// may wait also loads every copy whose original such a file can name.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_HOST_PRELOAD_H
#define SUBARCH_LIB_TRANSFORMS_HOST_PRELOAD_H

#include "KernelHooks.h"

namespace subarch {

class Preloader {
public:
  Preloader(llvm::Module &M, llvm::ArrayRef<HostKernel> Kernels);

  /// Adds and returns the hook that loads \p K and \p Copies, once for each
  /// device. It does nothing while the i64 \p Limit is negative.
  llvm::Function *add(const HostKernel &K,
                      llvm::ArrayRef<llvm::Constant *> Copies,
                      llvm::Value *Limit);
  /// The same for a kernel that may wait, and so has no copies of its own.
  llvm::Function *addWaiter(const HostKernel &K);
  /// Runs the hooks before each call that loads a kernel and has no guard. Call
  /// this before the guards are written.
  void hookCalls();

private:
  llvm::Value *epoch();
  llvm::Function *
  addOnce(const HostKernel &K, llvm::Value *Limit,
          llvm::function_ref<void(llvm::IRBuilder<> &, llvm::StringRef)> Load);

  llvm::Module &M;
  KernelHooks Loaders;
  llvm::DenseSet<const llvm::Value *> Handles;
  llvm::DenseSet<const llvm::Function *> Hooks;
};

/// Emits a call of \p Name if the program links that function, and else yields
/// \p Otherwise. So what linked still links.
llvm::Value *createCallIfLinked(llvm::IRBuilder<> &B, const llvm::Twine &Name,
                                llvm::ArrayRef<llvm::Value *> Operands,
                                llvm::Value *Otherwise);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_HOST_PRELOAD_H
