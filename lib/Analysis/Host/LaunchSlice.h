//===- LaunchSlice.h - What a function's launches depend on -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_ANALYSIS_HOST_LAUNCHSLICE_H
#define SUBARCH_LIB_ANALYSIS_HOST_LAUNCHSLICE_H

#include "LaunchMarkers.h"

namespace subarch {

/// Whether the program is sure to run this body, or one that means the same.
bool isTrustworthy(const llvm::Function &F);

/// Whether the callers may show what \p Parameter is or points to. They cannot
/// if it points to memory that comes from other files.
bool callersMayKnow(const llvm::Argument *Parameter);

/// A backward slice from the launches of one function. It only steers
/// simplification: what it leaves out stays unknown, and is never assumed.
class LaunchSlice {
public:
  LaunchSlice(llvm::Function &F, const LaunchMarkers &Markers,
              const llvm::DenseSet<const llvm::Value *> &KernelAddresses,
              bool WithArguments);

  /// Calls worth inlining.
  llvm::SetVector<llvm::CallBase *> Calls;
  llvm::SmallVector<llvm::LoadInst *> Loads;
  /// Those that a block or a kernel depends on, and in a small function a grid.
  llvm::SmallVector<llvm::Argument *> Parameters;

private:
  void follow(llvm::Value *V);
  void drain();
  void visit(llvm::Value &V);
  void visitObject(llvm::Value &Object);
  void want(llvm::CallBase &Call, bool PassesKernel = false);

  const LaunchMarkers &Markers;
  const llvm::DenseSet<const llvm::Value *> &KernelAddresses;
  /// Of the function, in instructions.
  unsigned Size;
  /// Grids tend to depend on everything, and matter less than blocks.
  bool Thorough = true;
  llvm::SmallPtrSet<llvm::Value *, 32> Seen;
  llvm::SmallVector<llvm::Value *> Pending;
};

} // namespace subarch

#endif // SUBARCH_LIB_ANALYSIS_HOST_LAUNCHSLICE_H
