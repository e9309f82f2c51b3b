//===- Annotate.cpp - Records and states launch facts ---------------------===//

#include "Check.h"
#include "Copies.h"
#include "DeviceFunctions.h"
#include "Directives.h"
#include "KernelFacts.h"
#include "KernelNames.h"
#include "Proofs.h"
#include "Remarks.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Analysis/RecordedFacts.h"
#include "subarch/Facts/Summary.h"
#include "subarch/Transforms/Bounds.h"
#include "subarch/Transforms/Confirmation.h"

using namespace llvm;
using namespace subarch;

namespace {

class Annotator {
public:
  Annotator(Module &M, Vendor V, const BoundsOptions &Options)
      : M(M), Options(Options), Device(M, V), Proofs(M),
        Entries(Device.kernels()) {}

  /// Returns false once an error has been reported.
  bool gather();
  void apply();

private:
  Error load();
  bool gather(Function &Kernel);
  void prove(KernelFacts &Facts, ArrayRef<const KernelEntry *> FromHost);
  void planCopies(const KernelFacts &Facts, const KernelEntry &Entry);
  void makeCopies();
  void warnOfOtherFilesKernels();

  Module &M;
  const BoundsOptions &Options;
  DeviceModule Device;
  ProofChecker Proofs;
  EntryIndex Entries;
  std::vector<KernelFacts> Gathered;
  struct PlannedCopy {
    Function *Original;
    std::string Name;
    LaunchFacts Facts;
  };
  std::vector<PlannedCopy> Planned;
  Confirmation Confirmed;
  std::vector<KernelSummary> Summaries;
};

} // namespace

Error Annotator::load() {
  for (const std::string &Path : Options.FactsFiles)
    if (Error E = Entries.load(Path, true))
      return E;
  if (!Options.LaunchesFile.empty())
    if (Error E = Entries.load(Options.LaunchesFile, false))
      return E;
  return checkProcessors(M);
}

static KernelSummary summarize(const KernelFacts &K,
                               ArrayRef<const KernelEntry *> FromHost,
                               ArrayRef<LaunchSite> Behind,
                               StringRef Obstacle) {
  KernelSummary Summary{K.Kernel.getName().str(), K.all(), Obstacle.str()};
  if (!Behind.empty())
    Summary.Detail =
        "launched at " + Behind.front().Place.str() +
        (Behind.front().Place == Behind.back().Place ? "" : " and elsewhere");
  for (const KernelEntry *Entry : FromHost)
    for (const LaunchSite &Site : Entry->Launches)
      if (std::optional<Dim3> Block = asExact(Site.Block);
          Block && Summary.Facts.Threads.contains(volume(*Block)))
        Summary.LaunchedThreads =
            std::max(Summary.LaunchedThreads, volume(*Block));
  return Summary;
}

void Annotator::prove(KernelFacts &Facts,
                      ArrayRef<const KernelEntry *> FromHost) {
  std::string Obstacle = Options.WhyNoLaunches;
  if (!Options.LaunchesFile.empty())
    Obstacle = "host code does not use it";
  ArrayRef<LaunchSite> Launches;
  for (const KernelEntry *Entry : FromHost) {
    if (Facts.isNews())
      warnOfIllegalLaunches(M, *Entry, Facts.Processor, Facts.all());
    Expected<LaunchFacts> Proved = Proofs.check(*Entry, Facts);
    if (!Proved) {
      Obstacle = toString(Proved.takeError());
      continue;
    }
    if (is_contained(Options.Forgone, Entry->Name)) {
      Obstacle =
          "it would spill more with its bound; a facts file can insist on it";
      continue;
    }
    Facts.addProved(*Proved);
    Launches = Entry->Launches;
    if (Entry->NeedsPrivateStub)
      Confirmed.PrivateStubs.insert(Entry->Name);
  }
  if (!Options.SummaryFile.empty())
    Summaries.push_back(summarize(Facts, FromHost, Launches, Obstacle));
  if (!Facts.isNews())
    return;
  if (Facts.all().Origins != FromTable)
    remarkOnBound(Facts, Launches);
  if (Launches.empty() && !Obstacle.empty() && !asExact(Facts.all().Block))
    remarkOnMissedProof(Facts, Obstacle);
}

bool Annotator::gather(Function &Kernel) {
  Expected<LaunchFacts> InSource = Device.declaredFacts(Kernel);
  if (!InSource) {
    diagnose(Kernel, DS_Error, toString(InSource.takeError()));
    return false;
  }
  KernelFacts &Facts = Gathered.emplace_back(
      Kernel, *archOf(Kernel, Device.vendor()), *InSource);
  Facts.declare(Options.EveryKernel, "the pass's options");
  SmallVector<const KernelEntry *, 1> FromHost;
  for (const EntryIndex::Entry *E : Entries.match(Kernel)) {
    Facts.declare(E->Kernel.Declared, E->Path);
    if (E->Kernel.FromHost)
      FromHost.push_back(&E->Kernel);
  }
  Facts.checkHints(Options.HardwareBound);
  if (Facts.failed())
    return false;
  prove(Facts, FromHost);
  // A copy would bring back the spill for which the proof was dropped.
  if (!Options.ConfirmationFile.empty() && !FromHost.empty() &&
      !is_contained(Options.Forgone, Kernel.getName()))
    planCopies(Facts, *FromHost.back());
  return true;
}

void Annotator::planCopies(const KernelFacts &Facts, const KernelEntry &Entry) {
  for (const KernelCopy &Copy : Entry.Copies) {
    if (is_contained(Options.Forgone, Copy.Name)) {
      remarkOnCopy(Facts, Copy, "it would spill more than the original");
      continue;
    }
    Expected<LaunchFacts> Guarded = factsForCopy(Facts, Entry, Copy);
    if (!Guarded) {
      remarkOnCopy(Facts, Copy, toString(Guarded.takeError()));
      continue;
    }
    remarkOnCopy(Facts, Copy, "");
    Summaries.push_back({Copy.Name, *Guarded, "a copy, for " + Copy.Reason, 0,
                         Facts.Kernel.getName().str()});
    Planned.push_back({&Facts.Kernel, Copy.Name, *Guarded});
    Confirmed.Copies[Copy.Name] = Proofs.defaultSharedLimit(Facts);
  }
}

/// From here on, a copy is a kernel like any other.
void Annotator::makeCopies() {
  for (const PlannedCopy &P : Planned) {
    Function *Copy =
        copyKernel(*P.Original, P.Name, Device.annotations(*P.Original));
    eraseRecordedFacts(*Copy);
    Gathered.emplace_back(*Copy, *archOf(*Copy, Device.vendor()), P.Facts);
  }
  if (!Planned.empty())
    Device = DeviceModule(M, Device.vendor());
}

void Annotator::warnOfOtherFilesKernels() {
  const Arch *A = findArch(Options.Processor);
  for (const KernelEntry &Entry : Entries.Elsewhere)
    warnOfIllegalLaunches(M, Entry, A ? *A : anyArch(Device.vendor()), {});
}

bool Annotator::gather() {
  auto Report = [&](Error E) {
    if (!E)
      return true;
    diagnose(M.getContext(), std::move(E));
    return false;
  };
  if (!Report(load()))
    return false;
  bool AllGood = true;
  Gathered.reserve(Device.kernels().size());
  for (Function *Kernel : Device.kernels())
    AllGood &= gather(*Kernel);
  if (!AllGood)
    return false;
  Entries.warnOfUnmatched(M.getContext());
  warnOfOtherFilesKernels();
  return (Options.SummaryFile.empty() ||
          Report(writeSummaries(Options.SummaryFile, Summaries))) &&
         (Options.ConfirmationFile.empty() ||
          Report(Confirmed.write(Options.ConfirmationFile)));
}

void Annotator::apply() {
  makeCopies();
  separateCalledKernels(Device.kernels());
  KernelFactsMap Kernels;
  std::unique_ptr<DirectiveWriter> Writer = DirectiveWriter::create(M, Device);
  for (const KernelFacts &K : Gathered) {
    const LaunchFacts &Facts = Kernels[&K.Kernel] = K.all();
    Writer->write(K.Kernel, K.Processor, Facts,
                  Options.HardwareBound || K.hasThreadBound());
    if (Options.Check)
      insertLaunchCheck(K.Kernel, K.Processor, Facts);
  }
  Writer->finish();
  recordFacts(M, Device.vendor(), Kernels);
}

PreservedAnalyses AnnotatePass::run(Module &M, ModuleAnalysisManager &) {
  std::optional<Vendor> V = deviceVendor(M);
  if (!V)
    return PreservedAnalyses::all();
  Annotator Work(M, *V, Options);
  if (!Work.gather())
    return PreservedAnalyses::all();
  Work.apply();
  return PreservedAnalyses::none();
}
