//===- LaunchBounds.cpp - The public analysis -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Analysis/LaunchBounds.h"
#include "subarch/Analysis/Device/CallerFacts.h"
#include "subarch/Analysis/Device/DeviceModule.h"
#include "subarch/Analysis/Device/RecordedFacts.h"
#include "subarch/Analysis/Diagnostics.h"

using namespace llvm;
using namespace subarch;

AnalysisKey LaunchBoundsAnalysis::Key;

LaunchBounds LaunchBoundsAnalysis::run(Module &M, ModuleAnalysisManager &) {
  LaunchBounds Result;
  std::optional<Vendor> V = deviceVendor(M);
  if (!V)
    return Result;

  DeviceModule Device(M, *V);
  KernelFactsMap Kernels;
  for (Function *Kernel : Device.kernels()) {
    // Faulty attributes say nothing here; subarch-bounds reports them.
    LaunchFacts Facts = expectedToOptional(Device.declaredFacts(*Kernel))
                            .value_or(LaunchFacts());
    LaunchFacts Recorded = recordedFacts(*Kernel);
    if (Recorded.Origins)
      Facts.Origins = 0;
    Facts.intersect(Recorded);
    Kernels[Kernel] = Facts;
  }

  CallerFacts Callers(M, Kernels);
  for (Function &F : M) {
    const Arch *A = archOf(F, *V);
    if (F.isDeclaration() || !A)
      continue;
    LaunchFacts Facts = Callers.factsInside(F).value_or(LaunchFacts());
    Facts.limitTo(*A);
    if (Facts.isImpossible())
      Facts = LaunchFacts::forArch(*A);
    Result.Functions[&F] = {A, Device.isKernel(F), warpSizeOf(F, *A), Facts};
  }
  return Result;
}

static void print(raw_ostream &OS, const Function &F, const FunctionBounds &B) {
  const LaunchFacts &Facts = B.Facts;
  OS << (B.IsKernel ? "kernel " : "function ") << F.getName() << " on "
     << B.Processor->Name << "\n  block: " << formatShape(Facts.Block)
     << "\n  threads: " << Facts.Threads.str()
     << "\n  grid: " << formatShape(Facts.Grid) << '\n';
  auto PrintIfSet = [&](StringRef Label, unsigned Value) {
    if (Value)
      OS << "  " << Label << ": " << Value << '\n';
  };
  PrintIfSet("warp size", B.WarpSize);
  if (Facts.Cluster)
    OS << "  cluster: " << formatShape(exactShape(*Facts.Cluster)) << '\n';
  if (B.IsKernel) {
    PrintIfSet("max cluster blocks", Facts.MaxClusterBlocks);
    PrintIfSet("min blocks per SM", Facts.MinBlocksPerSM);
    PrintIfSet("min waves per EU", Facts.MinWavesPerEU);
    if (ValueRanges Ranges = Facts.Arguments; !Ranges.empty())
      OS << "  arguments: " << formatRanges(Ranges) << '\n';
    if (!Facts.Conditions.empty())
      OS << "  conditions: " << Facts.ConditionFacts::describe() << '\n';
  }
  OS << "  from: " << formatOrigins(Facts.Origins) << '\n';
}

PreservedAnalyses LaunchBoundsPrinterPass::run(Module &M,
                                               ModuleAnalysisManager &AM) {
  if (Error E = checkProcessors(M)) {
    diagnose(M.getContext(), std::move(E));
    return PreservedAnalyses::all();
  }
  const LaunchBounds &Bounds = AM.getResult<LaunchBoundsAnalysis>(M);
  for (const Function &F : M)
    if (const FunctionBounds *B = Bounds.lookup(F))
      print(OS, F, *B);
  return PreservedAnalyses::all();
}
