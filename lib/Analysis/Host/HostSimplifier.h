//===- HostSimplifier.h - Brings launch sizes into view ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Front-end IR hides sizes in stack slots, constructors and parameters. Running
// a whole pipeline on the copy would cost as much as the real compile, so only
// functions that launch are simplified, and only what feeds a launch is
// inlined.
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
  HostSimplifier(llvm::Module &M, llvm::ArrayRef<HostKernel> Kernels,
                 bool ForHints);
  ~HostSimplifier();

  void run();

  const LaunchMarkers &markers() const { return Markers; }
  llvm::FunctionAnalysisManager &analyses();

private:
  struct Passes;

  void enqueue(llvm::Function &F);
  bool spend(const llvm::Function &F);
  void simplify(llvm::Function &F);
  void process(llvm::Function &F);
  void inlineIntoCallers(llvm::Function &F);
  void shareCopies(llvm::Function &F, llvm::ArrayRef<llvm::CallBase *> Calls);

  /// Stubs and handles.
  llvm::DenseSet<const llvm::Value *> KernelAddresses;
  bool ForHints;
  LaunchMarkers Markers;
  std::unique_ptr<Passes> LLVMPasses;
  std::deque<llvm::Function *> Queue;
  llvm::DenseSet<llvm::Function *> Queued;
  /// Instructions of launchers that each function has taken in.
  llvm::DenseMap<llvm::Function *, size_t> Growth;
  /// What shareCopies() made. They are not inlined in their turn.
  llvm::DenseSet<llvm::Function *> SharedCopies;
  /// Instructions that may yet be inlined or simplified again. It keeps the
  /// work linear in the module; running out only loses facts.
  int64_t Budget = 0;
};

} // namespace subarch

#endif // SUBARCH_LIB_ANALYSIS_HOST_HOSTSIMPLIFIER_H
