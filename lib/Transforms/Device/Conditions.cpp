//===- Conditions.cpp - Uses how a launch's values relate -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// It runs once a kernel is inlined and simplified, when its comparisons and
// divisions can be read in terms of the launch. Any kernel uses the conditions
// that were proved. A copy also takes those that its samples meet, and its
// guard then tests them.
//
//===----------------------------------------------------------------------===//

#include "Branches.h"
#include "CopyAnswer.h"
#include "Divisions.h"
#include "subarch/Analysis/Device/DeviceModule.h"
#include "subarch/Compat.h"
#include "subarch/Transforms/Device/Bounds.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/CorrelatedValuePropagation.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SCCP.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace subarch;

/// The pipeline's own simplification is over by now.
static void simplify(Function &F, FunctionAnalysisManager &AM) {
  FunctionPassManager Passes;
  Passes.addPass(SimplifyCFGPass());
  Passes.addPass(SCCPPass());
  Passes.addPass(InstCombinePass());
  Passes.addPass(CorrelatedValuePropagationPass());
  Passes.addPass(EarlyCSEPass());
  Passes.addPass(InstCombinePass());
  Passes.addPass(SimplifyCFGPass());
  AM.invalidate(F, PreservedAnalyses::none());
  Passes.run(F, AM);
}

/// Structures have become registers since the last fold, and a copy may have
/// assumed more.
static bool foldAgain(Function &F, FunctionAnalysisManager &AM) {
  return !FoldPass().run(F, AM).areAllPreserved();
}

PreservedAnalyses ConditionsPass::run(Module &M, ModuleAnalysisManager &MAM) {
  std::optional<Vendor> V = deviceVendor(M);
  if (!V)
    return PreservedAnalyses::all();
  auto &AM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  CopyAnswer Copies(M, Job);
  DeviceModule Device(M, *V);
  bool AnyChanged = false;
  for (Function *Kernel : Device.kernels()) {
    std::optional<LaunchFacts> Facts = factsToUse(*Kernel, *V);
    if (!Facts)
      continue;
    KernelSummary *Copy = Copies.summaryOf(*Kernel);
    ArrayRef<LaunchSample> Samples;
    if (Copy)
      Samples = Copy->Samples;

    Formulas Launch(*Kernel, *V, *Facts, Samples);
    LoopInfo &Loops = AM.getResult<LoopAnalysis>(*Kernel);
    assumeUsualSizes(Loops, Launch);
    bool Changed = decideBranches(*Kernel, Loops, Launch);
    if (Copy)
      Copies.assume(*Kernel, Launch.assumed());
    Changed |= foldAgain(*Kernel, AM);
    if (Changed)
      simplify(*Kernel, AM);
    AnyChanged |= Changed || Copy;
    // Up to LLVM 20, NVPTX remembers annotations by a function's address. A new
    // function could get those of an erased one, and so be no kernel.
    if (!Copy || is_contained(Job.PlainCopies, Copy->Name) ||
        !byVendor(*V, compat::NVVMUsesAttributes, true))
      continue;

    Formulas Later(*Kernel, *V, Copy->Facts, Samples);
    Divisions Found(*Kernel, AM.getResult<LazyValueAnalysis>(*Kernel), Later);
    if (Found.Divisors.empty())
      continue;
    Copies.assume(*Kernel, Later.assumed());
    Copy->Divisors = Found.Divisors;
    AM.clear(*Kernel, Kernel->getName());
    simplify(Found.rewrite(), AM);
    Kernel->eraseFromParent();
  }
  Copies.write();
  return AnyChanged ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
