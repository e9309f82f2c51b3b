//===- Annotate.cpp - Records and states launch facts ---------------------===//

#include "Check.h"
#include "Copies.h"
#include "DeviceFunctions.h"
#include "Directives.h"
#include "KernelFacts.h"
#include "KernelNames.h"
#include "LaunchWarnings.h"
#include "Proofs.h"
#include "Remarks.h"
#include "Transforms/SecondIdentity.h"
#include "subarch/Analysis/Device/RecordedFacts.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Facts/Summary.h"
#include "subarch/Transforms/Confirmation.h"
#include "subarch/Transforms/Device/Bounds.h"

using namespace llvm;
using namespace subarch;

namespace {

class Annotator {
public:
  Annotator(Module &M, Vendor V, const BoundsOptions &Options)
      : M(M), Options(Options), Device(M, V), Code(M), Proofs(M),
        Entries(Device.kernels()) {}

  /// Returns false once an error has been reported.
  bool gather();
  void apply();

private:
  Error load();
  bool gather(Function &Kernel);
  void declare(KernelFacts &Facts, const EntryIndex::Entry &Entry,
               ArrayRef<const KernelEntry *> FromHost);
  std::string whyNot(Identity Kind, const KernelFacts &Facts,
                     const KernelEntry &Entry);
  std::string tryProof(KernelFacts &Facts, const KernelEntry &Entry);
  void prove(KernelFacts &Facts, ArrayRef<const KernelEntry *> FromHost);
  void planCopies(const KernelFacts &Facts, const KernelEntry &Entry);
  void makeCopies();
  void warnOfOtherFilesKernels();

  Module &M;
  const BoundsOptions &Options;
  DeviceModule Device;
  DeviceEffects Code;
  ProofChecker Proofs;
  EntryIndex Entries;
  std::vector<KernelFacts> Gathered;
  struct PlannedCopy {
    /// Among those gathered.
    size_t Original;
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

static StringRef entryFor(const StringMap<std::string> &Map, StringRef Name) {
  for (StringRef Key : {Name, StringRef("*")})
    if (auto Found = Map.find(Key); Found != Map.end())
      return Found->second;
  return "";
}

std::string Annotator::whyNot(Identity Kind, const KernelFacts &Facts,
                              const KernelEntry &Entry) {
  // Targets that differ about a copy simply leave it unused.
  StringRef Name = Kind == Identity::Copy ? "*" : StringRef(Entry.Name);
  return whyNoSecondIdentity(
      Kind, Entry,
      {Code.of(Facts.Kernel), Facts.all().Cluster.has_value(),
       defaultSharedLimit(Facts, Code), entryFor(Options.Dissenters, Name)});
}

/// Returns the obstacle, or "" once the proof is among \p Facts.
std::string Annotator::tryProof(KernelFacts &Facts, const KernelEntry &Entry) {
  if (Entry.NeedsPrivateStub)
    if (std::string Why = whyNot(Identity::PrivateStub, Facts, Entry);
        !Why.empty()) {
      Confirmed.SharedStubs.insert(Entry.Name);
      if (Options.LaunchesFile.empty())
        diagnose(Facts.Kernel, DS_Warning,
                 "subarch-launches made its stub private, but " + Why +
                     "; make it static, or run that pass without options");
      return "its stub must stay shared, since " + Why + "; make it static";
    }
  Expected<LaunchFacts> Proved = Proofs.check(Entry, Facts);
  if (!Proved)
    return toString(Proved.takeError());
  if (StringRef Why = entryFor(Options.Forgone, Entry.Name); !Why.empty())
    return (Why + "; a facts file can insist on it").str();
  Facts.addProved(*Proved);
  if (Entry.NeedsPrivateStub)
    Confirmed.PrivateStubs.insert(Entry.Name);
  return "";
}

void Annotator::prove(KernelFacts &Facts,
                      ArrayRef<const KernelEntry *> FromHost) {
  std::string Obstacle = Options.WhyNoLaunches;
  if (!Options.LaunchesFile.empty())
    Obstacle = "host code does not use it";
  ArrayRef<LaunchSite> Launches;
  bool NeedsResidency = false;
  for (const KernelEntry *Entry : FromHost) {
    if (Facts.isNews())
      warnOfIllegalLaunches(M, *Entry, Facts.Processor, Facts.all());
    if (std::string Why = tryProof(Facts, *Entry); Why.empty())
      Launches = Entry->Launches;
    else
      Obstacle = Why;
    NeedsResidency |=
        Entry->Handle.HasLaunchAttributes || Entry->Handle.QueriedThreads ||
        (!Launches.empty() &&
         Code.of(Facts.Kernel).has(Effects::Waits | Effects::CallsUnknown));
  }
  KernelSummary &Summary =
      Summaries.emplace_back(summarize(Facts, FromHost, Launches, Obstacle));
  Summary.NeedsResidency = NeedsResidency;
  if (Confirmed.PrivateStubs.contains(Summary.Name))
    Summary.Stub = KernelSummary::NeedsPrivate;
  else if (Confirmed.SharedStubs.contains(Summary.Name))
    Summary.Stub = KernelSummary::RefusesPrivate;
  if (!Facts.isNews())
    return;
  if (Facts.all().Origins != FromTable)
    remarkOnBound(Facts, Launches);
  if (Launches.empty() && !Obstacle.empty() && !asExact(Facts.all().Block))
    remarkOnMissedProof(Facts, Obstacle);
}

void Annotator::declare(KernelFacts &Facts, const EntryIndex::Entry &Entry,
                        ArrayRef<const KernelEntry *> FromHost) {
  LaunchFacts Declared = Entry.Kernel.Declared;
  if (!Declared.Origins)
    return;
  // Nothing would stop such a launch, so that fact is not used.
  for (const KernelEntry *Host : FromHost)
    if (warnOfBrokenFacts(M, *Host, Facts.Processor, Declared, Entry.Path))
      Declared.Grid = Shape();
  LaunchFacts Nothing;
  Nothing.Origins = Declared.Origins;
  if (!(Declared == Nothing))
    Facts.declare(Declared, Entry.Path);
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
  for (const EntryIndex::Entry *E : Entries.match(Kernel))
    if (E->Kernel.FromHost)
      FromHost.push_back(&E->Kernel);
  if (Facts.isNews() && InSource->Grid != Shape())
    for (const KernelEntry *Host : FromHost)
      warnOfBrokenFacts(M, *Host, Facts.Processor, {Shape(), InSource->Grid},
                        "its attribute");
  for (const EntryIndex::Entry *E : Entries.match(Kernel))
    declare(Facts, *E, FromHost);
  Facts.checkHints(Options.HardwareBound);
  if (Facts.failed())
    return false;
  prove(Facts, FromHost);
  // A copy would bring back the spill for which the proof was dropped.
  if (!Options.ConfirmationFile.empty() && !FromHost.empty() &&
      !Options.Forgone.contains(Kernel.getName()))
    planCopies(Facts, *FromHost.back());
  return true;
}

void Annotator::planCopies(const KernelFacts &Facts, const KernelEntry &Entry) {
  if (Entry.Copies.empty())
    return;
  bool NeedsResidency = Summaries.back().NeedsResidency;
  std::string Refusal = whyNot(Identity::Copy, Facts, Entry);
  for (const KernelCopy &Copy : Entry.Copies) {
    StringRef Forgone = entryFor(Options.Forgone, Copy.Name);
    if (!Refusal.empty() || !Forgone.empty()) {
      remarkOnCopy(Facts, Copy, Refusal.empty() ? Forgone.str() : Refusal);
      continue;
    }
    Expected<LaunchFacts> Guarded = factsForCopy(Facts, Entry, Copy);
    if (!Guarded) {
      remarkOnCopy(Facts, Copy, toString(Guarded.takeError()));
      continue;
    }
    remarkOnCopy(Facts, Copy, "");
    Summaries.push_back({Copy.Name, *Guarded, "a copy, for " + Copy.Reason, 0,
                         Facts.Kernel.getName().str(), NeedsResidency});
    Planned.push_back({Gathered.size() - 1, Copy.Name, *Guarded});
    Confirmed.Copies[Copy.Name] = defaultSharedLimit(Facts, Code);
  }
}

/// From here on, a copy is a kernel like any other.
void Annotator::makeCopies() {
  for (const PlannedCopy &P : Planned) {
    const KernelFacts &Original = Gathered[P.Original];
    Function *Copy = copyKernel(Original.Kernel, P.Name,
                                Device.annotations(Original.Kernel));
    eraseRecordedFacts(*Copy);
    Gathered.push_back(Original.forCopy(*Copy, P.Facts));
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
  std::unique_ptr<DirectiveWriter> Writer =
      DirectiveWriter::create(M, Device, Options);
  for (const KernelFacts &K : Gathered) {
    const LaunchFacts &Facts = Kernels[&K.Kernel] = K.all();
    Writer->write(K);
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
