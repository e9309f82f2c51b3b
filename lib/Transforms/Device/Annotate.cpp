//===- Annotate.cpp - Records and states launch facts ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// It works in two steps, so that an error leaves the IR alone. First it gathers
// each kernel's facts: declared ones, then proved ones. Then it makes the
// copies, and notes the directives and the facts in attributes that mean
// nothing to LLVM. ApplyPass acts on those.
//
//===----------------------------------------------------------------------===//

#include "Check.h"
#include "Copies.h"
#include "Directives.h"
#include "KernelNames.h"
#include "LaunchWarnings.h"
#include "ProofPlanner.h"
#include "RegisterCaps.h"
#include "subarch/Analysis/Device/ArgumentReads.h"
#include "subarch/Analysis/Device/RecordedFacts.h"
#include "subarch/Analysis/Diagnostics.h"

using namespace llvm;
using namespace subarch;

namespace {

class Annotator {
public:
  Annotator(Module &M, Vendor V, const BoundsOptions &Options)
      : M(M), Options(Options), Device(M, V), Planner(M, Options.Job),
        Entries(Device.kernels()) {}

  /// Returns false once an error has been reported.
  bool gather();
  void apply();

private:
  Error load();
  bool gather(Function &Kernel);
  void declare(KernelFacts &Facts, const EntryIndex::Entry &Entry,
               ArrayRef<const KernelEntry *> FromHost);
  void checkLaunchesElsewhere();
  void makeCopies();

  Module &M;
  const BoundsOptions &Options;
  DeviceModule Device;
  ProofPlanner Planner;
  EntryIndex Entries;
  std::vector<KernelFacts> Gathered;
  MapVector<Function *, Function *> Originals;
};

} // namespace

Error Annotator::load() {
  JobAnswer Host;
  if (!Options.Job.HostAnswer.empty())
    if (Error E = JobAnswer::read(Options.Job.HostAnswer).moveInto(Host))
      return E;
  if (!Options.FactsFiles.empty())
    Entries.watch(Host.Found);
  for (const std::string &Path : Options.FactsFiles)
    if (Error E = FactsFile::readEach(Path, [&](KernelEntry &&Entry) {
          Entries.add(std::move(Entry), Path);
        }))
      return E;
  for (KernelEntry &Entry : Host.Found)
    Entries.add(std::move(Entry), "");
  return checkProcessors(M);
}

void Annotator::declare(KernelFacts &Facts, const EntryIndex::Entry &Entry,
                        ArrayRef<const KernelEntry *> FromHost) {
  LaunchFacts Declared = Entry.Kernel.Declared;
  if (!Declared.Origins)
    return;
  if (Error E = fitArguments(Facts.Kernel, Declared)
                    .moveInto(static_cast<ArgumentFacts &>(Declared)))
    return Facts.fail(toString(std::move(E)) + " (from " + Entry.Path + ")");
  // Nothing would stop such a launch, so that fact is not used.
  for (const KernelEntry *Host : FromHost) {
    if (warnOfBrokenFacts(M, *Host, Facts.Processor, Declared, Entry.Path))
      Declared.Grid = Shape();
    if (warnOfBrokenArguments(M, *Host, Declared, Entry.Path))
      Declared.forgetArguments();
  }
  if (!Declared.saysSame({}))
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
  if (Facts.isNews())
    for (const KernelEntry *Entry : FromHost)
      warnOfIllegalLaunches(M, *Entry, Facts.Processor, Facts.all());
  Planner.plan(Facts, FromHost);
  return true;
}

/// From here on, a copy is a kernel like any other.
void Annotator::makeCopies() {
  size_t Kernels = 0;
  for (const KernelSummary &K : Planner.Decided.Built) {
    if (K.Original.empty()) {
      ++Kernels;
      continue;
    }
    const KernelFacts &Original = Gathered[Kernels - 1];
    Function *Copy =
        copyKernel(Original.Kernel, K.Name, Device.annotations(Original.Kernel),
                   Options.Job.IsRelocatable);
    Originals[Copy] = &Original.Kernel;
    eraseRecordedFacts(*Copy);
    Gathered.push_back(Original.forCopy(*Copy, K.Facts));
  }
  if (Gathered.size() > Kernels)
    Device = DeviceModule(M, Device.vendor());
}

/// Warns of the launches of kernels that other files define.
void Annotator::checkLaunchesElsewhere() {
  const Arch *Named = findArch(Options.Job.Processor);
  const Arch &A = Named ? *Named : anyArch(Device.vendor());
  for (const KernelEntry &Entry : Entries.Elsewhere) {
    warnOfIllegalLaunches(M, Entry, A, {});
    for (const auto &[Stated, Path] : Entries.DeclaredElsewhere[Entry.Name]) {
      warnOfBrokenFacts(M, Entry, A, Stated.Declared, Path,
                        /*IsDefined=*/false);
      warnOfBrokenArguments(M, Entry, fitArguments(Entry, Stated.Declared),
                            Path);
    }
  }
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
  if (Options.FactsAreShared)
    Entries.warnOfMisspelled();
  else
    Entries.warnOfUnmatched(M.getContext());
  checkLaunchesElsewhere();
  return Options.Job.AnswerPath.empty() ||
         Report(Planner.Decided.write(Options.Job.AnswerPath));
}

void Annotator::apply() {
  makeCopies();
  std::unique_ptr<DirectiveWriter> Writer =
      DirectiveWriter::create(M, Device, Options);
  for (const KernelFacts &K : Gathered) {
    LaunchFacts Facts = K.all();
    Writer->write(K);
    setRecordedFacts(K.Kernel, Facts);
    if (!Options.Check)
      continue;
    // What is proved of a field that was never set holds only where it is used.
    LaunchFacts Checked = Facts;
    static_cast<ArgumentFacts &>(Checked) = K.declared();
    insertLaunchCheck(K.Kernel, K.Processor, Checked);
  }
  Writer->finish();
  for (const KernelSummary &K : Planner.Decided.Built)
    if (!K.PrivateSymbol.empty()) {
      Function &Kernel = *M.getFunction(K.Name);
      Kernel.setName(K.PrivateSymbol);
      Kernel.setComdat(nullptr);
    }
  for (auto [Copy, Original] : Originals)
    emptyCopy(*Copy, *Original);
}

PreservedAnalyses AnnotatePass::run(Module &M, ModuleAnalysisManager &) {
  std::optional<Vendor> V = deviceVendor(M);
  if (!V)
    return PreservedAnalyses::all();
  adoptSourceMarks(M);
  Annotator Work(M, *V, Options);
  if (!Work.gather())
    return PreservedAnalyses::all();
  Work.apply();
  return PreservedAnalyses::none();
}
