//===- Bounds.h - Annotate and fold -----------------------------*- C++ -*-===//
//
//   opt -load-pass-plugin=libSubarch.so -passes='subarch-bounds<block=16x16>'
//
// The work has two phases because a block size folds too early while its read
// is still in a shared function, and too late once loops have been unrolled.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TRANSFORMS_DEVICE_BOUNDS_H
#define SUBARCH_TRANSFORMS_DEVICE_BOUNDS_H

#include "subarch/Facts/LaunchFacts.h"
#include "llvm/ADT/StringMap.h"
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

  // The rest come from the driver.

  /// What the host job found.
  std::string LaunchesFile;
  /// Why there is no such file, for remarks.
  std::string WhyNoLaunches;
  /// Receives the Confirmation. Without it no guard can be, so no copy is made.
  std::string ConfirmationFile;
  /// Receives a KernelSummary of each kernel.
  std::string SummaryFile;
  /// Kernels that are to go without their proofs, and copies not to make, each
  /// with the reason. "*" stands for all.
  llvm::StringMap<std::string> Forgone;
  /// For each kernel, or "*", a target that allows it no second identity.
  llvm::StringMap<std::string> Dissenters;
  /// What ptxas is given as --maxrregcount, or 0.
  uint32_t MaxRegisters = 0;
  /// Whether it has flags that limit registers in some other way.
  bool HasUnknownRegisterFlags = false;
  /// Whether device code is linked with other files'.
  bool IsRelocatable = false;
  /// For warnings about kernels that other files define.
  std::string Processor;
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

/// Turns each read of the launch's geometry into a constant or gives it a
/// range, from the facts recorded on its own function.
class FoldPass : public llvm::PassInfoMixin<FoldPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace subarch

#endif // SUBARCH_TRANSFORMS_DEVICE_BOUNDS_H
