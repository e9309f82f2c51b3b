//===- Bounds.h - Annotate and fold -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   opt -load-pass-plugin=libSubarch.so -passes='subarch-bounds<block=16x16>'
//
// The work has two phases because a block size folds too early while its read
// is still in a shared function, and too late once loops have been unrolled.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TRANSFORMS_DEVICE_BOUNDS_H
#define SUBARCH_TRANSFORMS_DEVICE_BOUNDS_H

#include "subarch/Exchange/Exchange.h"
#include "llvm/IR/PassManager.h"
#include <vector>

namespace subarch {

struct BoundsOptions {
  std::vector<std::string> FactsFiles;
  /// Declared for every kernel.
  LaunchFacts EveryKernel;
  /// Give NVPTX kernels without a bound the table's, which caps registers.
  bool HardwareBound = false;
  /// Make kernels trap on a launch that breaks their facts.
  bool Check = false;

  /// The module is a whole translation unit with its libraries, so a function
  /// that it lacks will be compiled apart.
  bool IsWholeUnit = false;

  /// LateDirectivesPass is sure to follow.
  bool MayDefer = false;

  /// The facts files also serve other sources, and may name their kernels.
  bool FactsAreShared = false;

  /// Empty unless the driver runs the job.
  Request Job;
};

/// Records facts on kernels and on the functions that they call, and states
/// them in the vendor's directives. After an error the IR is unchanged.
class AnnotatePass : public llvm::PassInfoMixin<AnnotatePass> {
public:
  explicit AnnotatePass(BoundsOptions Options) : Options(std::move(Options)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  BoundsOptions Options;
};

/// Turns each read of the launch's geometry and arguments into a constant or
/// gives it a range, from the facts recorded on its own function.
class FoldPass : public llvm::PassInfoMixin<FoldPass> {
public:
  /// Without \p FoldsSteps, the step of a long stride loop stays a read.
  FoldPass(bool FoldsSteps = false) : FoldsSteps(FoldsSteps) {}
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
  static bool isRequired() { return true; }

private:
  bool FoldsSteps;
};

/// Decides the comparisons and loops that a kernel's launch conditions decide.
/// In a copy it chooses those conditions, and replaces divisions too.
struct ConditionsPass : llvm::PassInfoMixin<ConditionsPass> {
  explicit ConditionsPass(Request Job = {}) : Job(std::move(Job)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

  Request Job;
};

/// Makes addresses cheaper, and drops the copies that have gained nothing.
struct FinishPass : llvm::PassInfoMixin<FinishPass> {
  explicit FinishPass(Request Job = {}) : Job(std::move(Job)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

  Request Job;
};

/// With -fgpu-rdc, a bound also caps the registers of what a kernel calls, and
/// could break the link. This states such a bound once no call is left. It also
/// states AMD's required block, by which AMDGPU would have folded every step.
struct LateDirectivesPass : llvm::PassInfoMixin<LateDirectivesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace subarch

#endif // SUBARCH_TRANSFORMS_DEVICE_BOUNDS_H
