//===- LaunchMarkers.h - One form for every kind of launch ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The runtimes take sizes packed into registers, or through a structure or a
// hidden stack. In the analysis's copy of the module, each such call becomes a
// marker with one operand for each size, which LLVM's passes can simplify.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_ANALYSIS_HOST_LAUNCHMARKERS_H
#define SUBARCH_LIB_ANALYSIS_HOST_LAUNCHMARKERS_H

#include "subarch/Analysis/Host/LaunchCall.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

namespace subarch {

class LaunchMarkers {
public:
  /// The operands of a marker. Kernel is null in the marker of a push.
  enum Operand {
    Grid = GridSizes,
    Block = BlockSizes,
    Shared = SharedSize,
    Kernel,
    /// LaunchCall::HasAttributes, as an i32.
    Attributes,
    /// An i32, which is 0 only for the null stream.
    HasStream
  };

  LaunchMarkers(llvm::Module &M, llvm::ArrayRef<HostKernel> Kernels);

  bool isStub(const llvm::Function &F) const { return Stubs.contains(&F); }

  /// Whether \p F or what it calls by name has a launch of any form.
  bool leadsToLaunch(const llvm::Function &F) const {
    return LeadToLaunch.contains(&F);
  }

  /// Notes a function that is new since the markers were made.
  void addLauncher(const llvm::Function &F) {
    Launchers.insert(&F);
    LeadToLaunch.insert(&F);
  }

  /// Replaces the runtime calls in \p F, which must not be a stub.
  void rewrite(llvm::Function &F);

  bool isPush(const llvm::CallBase &Call) const {
    return Call.getCalledOperand() == Push;
  }
  bool isLaunch(const llvm::CallBase &Call) const {
    return Call.getCalledOperand() == Launch;
  }

  /// Whether \p V is a new pointer from one of the runtime's allocators.
  static bool isAllocation(const llvm::Value &V);

  /// The push whose configuration \p Consumer pops on every path, or null.
  llvm::CallBase *findPush(llvm::CallBase &Consumer) const;

private:
  void findLaunchers(const llvm::Module &M);
  llvm::CallBase *pushBehind(llvm::BasicBlock &From,
                             llvm::BasicBlock &To) const;
  bool mayDisturbStack(const llvm::CallBase &Call) const;
  void rewritePush(llvm::CallBase &Call);
  void rewriteLaunch(llvm::CallBase &Call);
  void resolvePop(llvm::CallBase &Call);

  llvm::DenseMap<const llvm::Function *, std::optional<StubBody>> Stubs;
  llvm::Function *Push, *Pop, *Launch;
  /// Functions that may push a configuration.
  llvm::DenseSet<const llvm::Function *> Launchers;
  /// Whether one of them has its address taken.
  bool HasLaunchingCallback = false;
  llvm::SetVector<const llvm::Function *> LeadToLaunch;
};

} // namespace subarch

#endif // SUBARCH_LIB_ANALYSIS_HOST_LAUNCHMARKERS_H
