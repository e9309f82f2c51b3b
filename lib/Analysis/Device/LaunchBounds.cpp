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

static LaunchFacts factsOfKernel(const DeviceModule &Device,
                                 const Function &Kernel) {
  // Faulty attributes say nothing here; subarch-bounds reports them.
  LaunchFacts Facts =
      expectedToOptional(Device.declaredFacts(Kernel)).value_or(LaunchFacts());
  LaunchFacts Recorded = recordedFacts(Kernel);
  if (Recorded.Origins)
    Facts.Origins = 0;
  Facts.intersect(Recorded);
  return Facts;
}

static FunctionBounds boundsOf(const Function &F, const DeviceModule &Device,
                               const std::optional<LaunchFacts> &Inside) {
  const Arch &A = *archOf(F, Device.vendor());
  LaunchFacts Facts = Inside.value_or(LaunchFacts());
  Facts.limitTo(A);
  if (Facts.isImpossible())
    Facts = LaunchFacts::forArch(A);
  return {&A, Device.isKernel(F), warpSizeOf(F, A), Facts};
}

const FunctionBounds *LaunchBounds::lookup(const Function &F) const {
  std::optional<Vendor> V = deviceVendor(*F.getParent());
  if (!V || F.isDeclaration() || !archOf(F, *V))
    return nullptr;
  DeviceModule Device(const_cast<Module &>(*F.getParent()), *V);
  auto OfKernel = [&](const Function &Each) {
    return Device.isKernel(Each) ? std::optional(factsOfKernel(Device, Each))
                                 : std::nullopt;
  };
  return &(Answers[&F] =
               boundsOf(F, Device, CallerFacts::factsInside(F, OfKernel)));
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
                                               ModuleAnalysisManager &) {
  if (Error E = checkProcessors(M)) {
    diagnose(M.getContext(), std::move(E));
    return PreservedAnalyses::all();
  }
  std::optional<Vendor> V = deviceVendor(M);
  if (!V)
    return PreservedAnalyses::all();
  // One walk serves all functions.
  DeviceModule Device(M, *V);
  KernelFactsMap Kernels;
  for (Function *Kernel : Device.kernels())
    Kernels[Kernel] = factsOfKernel(Device, *Kernel);
  CallerFacts Callers(M, Kernels);
  for (const Function &F : M)
    if (!F.isDeclaration())
      print(OS, F, boundsOf(F, Device, Callers.factsInside(F)));
  return PreservedAnalyses::all();
}
