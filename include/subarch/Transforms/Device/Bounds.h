//===- Bounds.h - Annotate and apply ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   opt -load-pass-plugin=libSubarch.so -passes='subarch-bounds<block=16x16>'
//
// The work has two phases. Facts are gathered from the IR that the front end
// wrote, and are used only once the stock pipeline has finished with it.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TRANSFORMS_DEVICE_BOUNDS_H
#define SUBARCH_TRANSFORMS_DEVICE_BOUNDS_H

#include "subarch/Model/Exchange.h"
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

  /// A default pipeline runs the pass, so what stock clang accepts is no error.
  /// The module is then a whole translation unit with its libraries, and a
  /// function that it lacks will be compiled apart.
  bool IsAutomatic = false;
  /// Kernels have just met other files' functions, and may have had their facts
  /// applied before.
  bool IsLinking = false;
  /// The host's IR for the same OpenMP source, which has its clauses.
  std::string OpenMPHost;
  /// The facts files also serve other sources, and may name their kernels.
  bool FactsAreShared = false;

  /// Empty unless the driver runs the job.
  Request Job;
};

/// Records facts on kernels, in a form that LLVM does not read. After an error
/// the IR is unchanged.
class AnnotatePass : public llvm::PassInfoMixin<AnnotatePass> {
public:
  /// \p Current receives the plan, for the ApplyPass that follows.
  AnnotatePass(BoundsOptions Options, std::shared_ptr<Plan> Current)
      : Options(std::move(Options)), Current(std::move(Current)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  BoundsOptions Options;
  std::shared_ptr<Plan> Current;
};

/// Up to LLVM 20, NVPTX's directives cannot wait, and its first pass puts
/// ranges on a kernel's reads from them. This takes those off again.
struct ForgetRangesPass : llvm::PassInfoMixin<ForgetRangesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

struct ApplyOptions {
  /// The module is optimized, and conditions are worth using.
  bool EndsPipeline = false;
  /// From AnnotatePass. It learns what has been built, and is written to
  /// AnswerPath unless that is "".
  std::shared_ptr<Plan> Current;
  std::string AnswerPath;
  bool IsRelocatable = false;
  /// How many threads a launch must still have once they are merged. The
  /// largest GPUs hold about so many at once.
  uint32_t LeastMergedThreads = 1 << 18;
};

/// States the recorded facts in the vendor's directives, and folds them into
/// the code in such a way that no result changes.
class ApplyPass : public llvm::PassInfoMixin<ApplyPass> {
public:
  explicit ApplyPass(ApplyOptions Options) : Options(std::move(Options)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  ApplyOptions Options;
};

/// subarch-bounds: both phases, unless a default pipeline comes later, whose
/// own ApplyPass does the second.
class BoundsPass : public llvm::PassInfoMixin<BoundsPass> {
public:
  BoundsPass(AnnotatePass First, std::shared_ptr<Plan> Current,
             std::shared_ptr<const bool> PipelineFollows)
      : First(std::move(First)), Second({false, std::move(Current)}),
        PipelineFollows(std::move(PipelineFollows)) {}

  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &AM) {
    llvm::PreservedAnalyses Kept = First.run(M, AM);
    if (!*PipelineFollows)
      Kept.intersect(Second.run(M, AM));
    return Kept;
  }
  bool onlyAnnotates() const { return *PipelineFollows; }

private:
  AnnotatePass First;
  ApplyPass Second;
  std::shared_ptr<const bool> PipelineFollows;
};

} // namespace subarch

#endif // SUBARCH_TRANSFORMS_DEVICE_BOUNDS_H
