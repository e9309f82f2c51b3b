//===- Annotate.cpp - Records and states launch facts ---------------------===//

#include "DeviceFunctions.h"
#include "Directives.h"
#include "KernelFacts.h"
#include "KernelNames.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Transforms/Bounds.h"

using namespace llvm;
using namespace subarch;

/// Returns nothing once an error has been reported.
static std::optional<std::vector<KernelFacts>>
gather(const DeviceModule &Device, const BoundsOptions &Options,
       EntryIndex &Entries) {
  std::vector<KernelFacts> Gathered;
  Gathered.reserve(Device.kernels().size());
  bool Failed = false;
  for (Function *Kernel : Device.kernels()) {
    Expected<LaunchFacts> InSource = Device.declaredFacts(*Kernel);
    if (!InSource) {
      diagnose(*Kernel, DS_Error, toString(InSource.takeError()));
      Failed = true;
      continue;
    }
    KernelFacts &Facts = Gathered.emplace_back(
        *Kernel, *archOf(*Kernel, Device.vendor()), *InSource);
    Facts.declare(Options.EveryKernel, "the pass's options");
    for (const EntryIndex::Entry *E : Entries.match(*Kernel))
      Facts.declare(E->Kernel.Declared, E->Path);
    Facts.checkHints(Options.HardwareBound);
    Failed |= Facts.failed();
  }
  if (Failed)
    return std::nullopt;
  return Gathered;
}

static Error loadInputs(const Module &M, const BoundsOptions &Options,
                        EntryIndex &Entries) {
  for (const std::string &Path : Options.FactsFiles)
    if (Error E = Entries.load(Path))
      return E;
  return checkProcessors(M);
}

PreservedAnalyses AnnotatePass::run(Module &M, ModuleAnalysisManager &) {
  std::optional<Vendor> V = deviceVendor(M);
  if (!V)
    return PreservedAnalyses::all();
  EntryIndex Entries;
  if (Error E = loadInputs(M, Options, Entries)) {
    diagnose(M.getContext(), std::move(E));
    return PreservedAnalyses::all();
  }

  DeviceModule Device(M, *V);
  std::optional<std::vector<KernelFacts>> Gathered =
      gather(Device, Options, Entries);
  if (!Gathered)
    return PreservedAnalyses::all();
  Entries.warnOfUnmatched(M.getContext(), Device.kernels());

  separateCalledKernels(Device.kernels());
  KernelFactsMap Kernels;
  std::unique_ptr<DirectiveWriter> Writer = DirectiveWriter::create(M, Device);
  for (const KernelFacts &K : *Gathered) {
    const LaunchFacts &Facts = Kernels[&K.Kernel] = K.all();
    Writer->write(K.Kernel, K.Processor, Facts,
                  Options.HardwareBound || K.hasThreadBound());
  }
  Writer->finish();
  recordFacts(M, *V, Kernels);
  return PreservedAnalyses::none();
}
