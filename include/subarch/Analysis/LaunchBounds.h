//===- LaunchBounds.h - The public analysis ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Other plugins may query this analysis; examples/plugin shows how.
//
//   opt -load-pass-plugin=libSubarch.so -passes='print<subarch-bounds>' k.bc
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ANALYSIS_LAUNCHBOUNDS_H
#define SUBARCH_ANALYSIS_LAUNCHBOUNDS_H

#include "subarch/Facts/LaunchFacts.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace subarch {

struct FunctionBounds {
  /// anyArch() if the function names no processor.
  const Arch *Processor = nullptr;
  bool IsKernel = false;
  /// 0 if it is not settled yet.
  unsigned WarpSize = 0;
  /// Always within the processor's limits.
  LaunchFacts Facts;
};

class LaunchBounds {
public:
  /// Null for a declaration, in a host module, and for a processor that the
  /// table lacks.
  const FunctionBounds *lookup(const llvm::Function &F) const {
    auto Found = Functions.find(&F);
    return Found == Functions.end() ? nullptr : &Found->second;
  }

private:
  friend class LaunchBoundsAnalysis;
  llvm::DenseMap<const llvm::Function *, FunctionBounds> Functions;
};

/// Combines the table, the kernels' attributes and the facts that
/// subarch-bounds has recorded. It works whether or not that pass has run.
class LaunchBoundsAnalysis
    : public llvm::AnalysisInfoMixin<LaunchBoundsAnalysis> {
public:
  using Result = LaunchBounds;
  Result run(llvm::Module &M, llvm::ModuleAnalysisManager &);

private:
  friend llvm::AnalysisInfoMixin<LaunchBoundsAnalysis>;
  static llvm::AnalysisKey Key;
};

class LaunchBoundsPrinterPass
    : public llvm::PassInfoMixin<LaunchBoundsPrinterPass> {
public:
  explicit LaunchBoundsPrinterPass(llvm::raw_ostream &OS) : OS(OS) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
  static bool isRequired() { return true; }

private:
  llvm::raw_ostream &OS;
};

/// Makes the analysis available. A plugin that queries it calls this, so that
/// it works whether or not Subarch's own plugin is loaded.
void registerAnalyses(llvm::PassBuilder &PB);

} // namespace subarch

#endif // SUBARCH_ANALYSIS_LAUNCHBOUNDS_H
