//===- WarpCount.cpp - A plugin that asks for launch bounds ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Prints how many warps a block of each kernel can have.
//
//   opt -load-pass-plugin=libWarpCount.so -passes=warp-count k.bc -o /dev/null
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
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &AM) {
    const auto &Bounds = AM.getResult<subarch::LaunchBoundsAnalysis>(M);
    for (const Function &F : M) {
      const subarch::FunctionBounds *B = Bounds.lookup(F);
      if (B && B->IsKernel && B->WarpSize)
        errs() << F.getName() << ": at most "
               << divideCeil(B->Facts.Threads.Max, B->WarpSize) << " warps on "
               << B->Processor->Name << '\n';
    }
    return PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

} // namespace

static void registerCallbacks(PassBuilder &PB) {
  subarch::registerAnalyses(PB);
  PB.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &Passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (Name == "warp-count")
          Passes.addPass(WarpCountPass());
        return Name == "warp-count";
      });
  // Any point after the pipeline's start sees the facts that Subarch records.
  PB.registerOptimizerLastEPCallback([](ModulePassManager &Passes, auto...) {
    Passes.addPass(WarpCountPass());
  });
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "WarpCount", "1", registerCallbacks};
}
