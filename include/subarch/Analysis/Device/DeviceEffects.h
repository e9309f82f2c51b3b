//===- DeviceEffects.h - What a kernel's code does --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A bound changes a kernel's registers, and a private stub or a copy changes
// its image and its handle. These are the things in device code that can tell.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ANALYSIS_DEVICE_DEVICEEFFECTS_H
#define SUBARCH_ANALYSIS_DEVICE_DEVICEEFFECTS_H

#include "subarch/Model/Records.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace subarch {

/// Reads a device module as the front end wrote it.
class DeviceEffects {
public:
  /// \p IsRelocatable says that the module will be linked with others.
  explicit DeviceEffects(llvm::Module &M, bool IsRelocatable = false)
      : M(M), IsRelocatable(IsRelocatable) {}

  Effects of(const llvm::Function &F);
  /// An upper bound on the bytes of __shared__ variables that \p Kernel uses,
  /// if it calls nothing unknown.
  uint64_t staticSharedOf(const llvm::Function &Kernel) const;

  /// Whether \p Call is inline assembly that calls a function.
  static bool assemblyCalls(const llvm::CallBase &Call);
  /// Whether \p Call is inline assembly that defines a symbol.
  static bool definesSymbol(const llvm::CallBase &Call);

private:
  void analyze();
  unsigned scan(const llvm::Function &F, bool IsRecursive);
  unsigned scan(const llvm::Instruction &I,
                const llvm::SmallPtrSet<const llvm::BasicBlock *, 8> &Loop);
  unsigned ofCall(const llvm::CallBase &Call) const;
  unsigned ofAssembly(const llvm::CallBase &Call) const;
  bool belongsToImage(const llvm::Constant &C);

  llvm::Module &M;
  bool IsRelocatable;
  llvm::DenseMap<const llvm::Function *, unsigned> Known;
  llvm::DenseMap<const llvm::Constant *, bool> InImage;
};

} // namespace subarch

#endif // SUBARCH_ANALYSIS_DEVICE_DEVICEEFFECTS_H
