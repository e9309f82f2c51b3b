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

/// It reads the IR at each lookup, so no pass can make it stale. That is what
/// LLVM asks of a result that inner passes get from a proxy.
class LaunchBounds {
public:
  /// Null for a declaration, in a host module, and for a processor that the
  /// table lacks. The next lookup of \p F overwrites the answer.
  const FunctionBounds *lookup(const llvm::Function &F) const;

  template <typename Unit, typename Invalidator>
  bool invalidate(Unit &, const llvm::PreservedAnalyses &, Invalidator &) {
    return false;
  }

private:
  mutable std::map<const llvm::Function *, FunctionBounds> Answers;
};

/// Combines the table, the kernels' attributes and the facts that
/// subarch-bounds has recorded. It works whether or not that pass has run, and
/// is an analysis of both modules and functions.
class LaunchBoundsAnalysis
    : public llvm::AnalysisInfoMixin<LaunchBoundsAnalysis> {
public:
  using Result = LaunchBounds;
  Result run(llvm::Module &, llvm::ModuleAnalysisManager &) { return {}; }
  Result run(llvm::Function &, llvm::FunctionAnalysisManager &) { return {}; }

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

/// Makes the analysis and `require<subarch-bounds>` available. A plugin that
/// queries it calls this, so that it works whether or not Subarch's own plugin
/// is loaded.
void registerAnalyses(llvm::PassBuilder &PB);

} // namespace subarch

#endif // SUBARCH_ANALYSIS_LAUNCHBOUNDS_H
