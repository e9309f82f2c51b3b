//===- HostSimplifier.h - Brings launch sizes into view ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Front-end IR hides sizes in stack slots, constructors and parameters. Running
// a whole pipeline on the copy would cost as much as the real compile, so only
// functions that launch are simplified, and only what feeds a launch is
// inlined. Each launch has a budget of instructions, which keeps the work
// linear in the module. Running out only loses facts.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_ANALYSIS_HOST_HOSTSIMPLIFIER_H
#define SUBARCH_LIB_ANALYSIS_HOST_HOSTSIMPLIFIER_H

#include "LaunchMarkers.h"
#include "llvm/IR/PassManager.h"
#include <deque>

namespace subarch {

class HostSimplifier {
public:
  /// Changes \p M, which must be a copy that is never compiled.
  /// With \p ForHints, it also brings into view what cannot be proved.
  /// With \p WithArguments, it does so for kernels' arguments too.
  HostSimplifier(llvm::Module &M, llvm::ArrayRef<HostKernel> Kernels,
                 bool ForHints, bool WithArguments);
  ~HostSimplifier();

  void run();

  /// Whether a budget kept anything out of view in \p F.
  bool isOverBudget(const llvm::Function &F) const {
    return OverBudget.contains(&F);
  }
  /// The functions that have been simplified.
  llvm::ArrayRef<llvm::Function *> functions() const {
    return Processed.getArrayRef();
  }
  const LaunchMarkers &markers() const { return Markers; }
  llvm::FunctionAnalysisManager &analyses();

private:
  struct Passes;

  void enqueue(llvm::Function &F);
  void enqueueUsers(llvm::Constant &Address);
  void drain();
  void dropUnusedFunctions();
  size_t countKernelUses(const llvm::Function &F) const;
  void simplify(llvm::Function &F);
  void process(llvm::Function &F);
  void inlineIntoCallers(llvm::Function &F);
  void shareCopies(llvm::Function &F, llvm::ArrayRef<llvm::CallBase *> Calls);

  llvm::Module &M;
  /// Stubs and handles.
  llvm::DenseSet<const llvm::Value *> KernelAddresses;
  bool ForHints, WithArguments;
  LaunchMarkers Markers;
  std::unique_ptr<Passes> LLVMPasses;
  std::deque<llvm::Function *> Queue;
  llvm::DenseSet<llvm::Function *> Queued;
  /// Instructions of launchers that each function has taken in.
  llvm::DenseMap<llvm::Function *, size_t> Growth;
  /// What shareCopies() made. They are not inlined in their turn.
  llvm::DenseSet<llvm::Function *> SharedCopies;
  /// The most instructions that were inlined to bring one launch into each
  /// function.
  llvm::DenseMap<llvm::Function *, size_t> Carried;
  llvm::DenseSet<const llvm::Function *> OverBudget;
  llvm::SetVector<llvm::Function *> Processed;
  /// Callees whose stack slots have become registers.
  llvm::DenseSet<llvm::Function *> Shrunk;
  llvm::SmallPtrSet<llvm::Constant *, 16> SeenHolders;
};

} // namespace subarch

#endif // SUBARCH_LIB_ANALYSIS_HOST_HOSTSIMPLIFIER_H
