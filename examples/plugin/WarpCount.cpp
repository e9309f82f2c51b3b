//===- WarpCount.cpp - A plugin that asks for launch bounds ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Prints how many warps a block of each kernel can have.
//
//   opt -load-pass-plugin=libWarpCount.so -passes=warp-count k.bc -o /dev/null
//   opt ... -passes='function(require<subarch-bounds>,loop(loop-threads))'
//   subarch-clang++ -fpass-plugin=libWarpCount.so -c k.cu
//
//===----------------------------------------------------------------------===//

#include "subarch/Analysis/LaunchBounds.h"
#include "subarch/Compat.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include SUBARCH_PASS_PLUGIN_H

using namespace llvm;

namespace {

struct WarpCountPass : PassInfoMixin<WarpCountPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &AM) {
    const subarch::FunctionBounds *B =
        AM.getResult<subarch::LaunchBoundsAnalysis>(F).lookup(F);
    if (B && B->IsKernel && B->WarpSize)
      errs() << F.getName() << ": at most "
             << divideCeil(B->Facts.Threads.Max, B->WarpSize) << " warps on "
             << B->Processor->Name << '\n';
    return PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

/// A loop pass can only read what `require<subarch-bounds>` has computed.
struct LoopThreadsPass : PassInfoMixin<LoopThreadsPass> {
  PreservedAnalyses run(Loop &L, LoopAnalysisManager &AM,
                        LoopStandardAnalysisResults &Standard, LPMUpdater &) {
    Function &F = *L.getHeader()->getParent();
    const auto *Bounds =
        AM.getResult<FunctionAnalysisManagerLoopProxy>(L, Standard)
            .getCachedResult<subarch::LaunchBoundsAnalysis>(F);
    if (const subarch::FunctionBounds *B = Bounds ? Bounds->lookup(F) : nullptr)
      errs() << F.getName() << ": at most " << B->Facts.Threads.Max
             << " threads in the loop " << L.getName() << '\n';
    return PreservedAnalyses::all();
  }
};

} // namespace

static void registerCallbacks(PassBuilder &PB) {
  subarch::registerAnalyses(PB);
  PB.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &Passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (Name == "warp-count")
          Passes.addPass(createModuleToFunctionPassAdaptor(WarpCountPass()));
        return Name == "warp-count";
      });
  PB.registerPipelineParsingCallback(
      [](StringRef Name, LoopPassManager &Passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (Name == "loop-threads")
          Passes.addPass(LoopThreadsPass());
        return Name == "loop-threads";
      });
  // Any point after the pipeline's start sees the facts that Subarch records.
  PB.registerOptimizerLastEPCallback([](ModulePassManager &Passes, auto...) {
    Passes.addPass(createModuleToFunctionPassAdaptor(WarpCountPass()));
  });
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "WarpCount", "1", registerCallbacks};
}
