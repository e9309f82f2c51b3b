//===- Annotate.cpp - Notes a plan on a module's kernels ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// It first gathers what is declared of each kernel and gets a plan, so that an
// error leaves the IR alone. Then it adds the copies, and notes the directives
// and the facts in attributes that mean nothing to LLVM. ApplyPass acts on
// those.
//
//===----------------------------------------------------------------------===//

#include "Check.h"
#include "Copies.h"
#include "Directives.h"
#include "RegisterCaps.h"
#include "subarch/Analysis/Device/ArgumentReads.h"
#include "subarch/Analysis/Device/KernelReader.h"
#include "subarch/Analysis/Device/RecordedFacts.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Analysis/Host/Graphs.h"
#include "subarch/Analysis/Host/OpenMPLaunches.h"
#include "subarch/Decide/Decide.h"
#include "subarch/Facts/EntryIndex.h"
#include "subarch/Facts/LaunchFailure.h"
#include "subarch/Support/Files.h"
#include "subarch/Support/Spelling.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace subarch;

static std::vector<std::string> symbolsOf(ArrayRef<Function *> Kernels) {
  std::vector<std::string> Symbols;
  for (const Function *Kernel : Kernels)
    Symbols.push_back(Kernel->getName().str());
  return Symbols;
}

namespace {

class Annotator {
public:
  Annotator(Module &M, Vendor V, const BoundsOptions &Options)
      : M(M), Options(Options), Job(Options.Job.Device), Device(M, V),
        Entries(symbolsOf(Device.kernels())) {}

  Error load();
  /// Returns false once an error has been reported.
  bool gather();
  Error decide(Plan &P);
  void apply(Plan &P);

private:
  bool gather(Function &Kernel);
  void warnOfFailures(const KernelEntry &Entry, const KernelLimits &Limits);
  void warnOfUnmatched() const;
  void speak(const KernelFacts &Facts, const KernelPlan &K) const;

  Module &M;
  const BoundsOptions &Options;
  const DeviceRequest &Job;
  DeviceModule Device;
  EntryIndex Entries;
  StringMap<OpenMPLaunch> Clauses;
  /// These two run in parallel.
  std::vector<KernelFacts> Gathered;
  DeviceRecord Record;
  std::vector<Warning> Warnings;
};

} // namespace

Error Annotator::load() {
  HostRecord Host;
  if (!Job.HostAnswer.empty())
    if (Error E = readValue(Job.HostAnswer, Host))
      return E;
  if (!Options.FactsFiles.empty())
    Entries.watch(Host.Kernels);
  for (const std::string &Path : Options.FactsFiles)
    if (Error E = FactsFile::readEach(Path, [&](KernelEntry &&Entry) {
          Entries.add(std::move(Entry), Path);
        }))
      return E;
  for (KernelEntry &Entry : Host.Kernels) {
    for (const KernelCopy &Copy : Entry.Copies)
      for (const std::string &Name : {Copy.Name, Copy.MergedName})
        if (M.getNamedValue(Name))
          Record.Taken.insert(Name);
    Entries.add(std::move(Entry), "");
  }
  if (Options.OpenMPHost.empty())
    return Error::success();
  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> Other =
      parseIRFile(Options.OpenMPHost, Problem, Context);
  if (!Other)
    return createStringError(Options.OpenMPHost + ": " + Problem.getMessage());
  Clauses = findOpenMPLaunches(*Other);
  return Error::success();
}

/// Where there is a host job, its launches are judged with the machine code.
void Annotator::warnOfFailures(const KernelEntry &Entry,
                               const KernelLimits &Limits) {
  if (Job.HostAnswer.empty())
    forEachPlace(Entry, [&](ArrayRef<LaunchSite> Sites) {
      if (std::optional<LaunchFailure> Failure = findFailure(Sites, Limits);
          Failure && !isSilenced(Sites.front().Place, Failure->Kind))
        Warnings.push_back({Sites.front().Place, Failure->message(Entry.Name)});
    });
}

bool Annotator::gather(Function &Kernel) {
  const Arch &A = *archOf(Kernel, Device.vendor());
  Expected<LaunchFacts> InSource = Device.declaredFacts(Kernel);
  // Stock clang accepts such a kernel, which may never be launched on this GPU.
  if (std::string Fault = InSource ? findBrokenLimit(*InSource, A)
                                   : toString(InSource.takeError());
      !Fault.empty()) {
    if (!Options.IsLinking)
      diagnose(Kernel, DS_Warning, Fault + "; it is left as it is");
    return true;
  }
  if (auto Found = Clauses.find(Kernel.getName()); Found != Clauses.end()) {
    LaunchFacts Both = *InSource;
    Both.intersect(factsOf(Found->second, Kernel));
    if (!Both.isImpossible() && findBrokenLimit(Both, A).empty())
      *InSource = Both;
  }
  if (StringRef Why = Options.Check ? whyUncheckable(Kernel, A) : "";
      !Why.empty()) {
    diagnose(Kernel, DS_Error, "its launches cannot be checked, since " + Why);
    return false;
  }

  KernelFacts &Facts = Gathered.emplace_back(Kernel, A, *InSource);
  DeviceKernel &K = Record.Kernels.emplace_back(
      DeviceKernel{Kernel.getName().str(), placeOf(Kernel), &A});
  Facts.declare(Options.EveryKernel, "the pass's options");
  Facts.declare(
      Entries.match(Kernel.getName()),
      [&](const ArgumentFacts &Written) {
        return fitArguments(Kernel, Written);
      },
      K, Warnings);
  Facts.checkHints(Options.HardwareBound,
                   Kernel.hasFnAttribute("omp_target_num_teams"));
  if (Facts.isNews())
    for (const KernelEntry *Host : K.FromHost)
      warnOfFailures(*Host, {A, K.Known});
  return !Facts.failed();
}

void Annotator::warnOfUnmatched() const {
  if (!Options.FactsAreShared) {
    for (const std::string &Message : Entries.unmatched())
      diagnose(M.getContext(), DS_Warning, Message);
    return;
  }
  for (const Function *First : Device.kernels().take_front())
    for (const auto &[Path, Written] : Entries.Unmatched)
      remark(M.getContext(),
             {true,
              "NoSuchKernel",
              First->getName().str(),
              placeOf(*First),
              {{"File", Path.str()},
               {"String", ": "},
               {"Name", quote(Written)},
               {"String", " matches no kernel of this source"}}});
  // Another source may have the kernel after all, so -Werror must not see this.
  for (const std::string &Message : Entries.misspelled())
    WithColor::warning() << "subarch: " << Message << '\n';
}

bool Annotator::gather() {
  bool AllGood = true;
  for (Function *Kernel : Device.kernels())
    AllGood &= gather(*Kernel);
  if (!AllGood)
    return false;
  warnOfUnmatched();
  const Arch *Named = findArch(Job.Processor);
  const Arch &A = Named ? *Named : anyArch(Device.vendor());
  for (const KernelEntry &Entry : Entries.Elsewhere) {
    warnOfFailures(Entry, {A});
    for (auto &[Stated, Path] : Entries.DeclaredElsewhere[Entry.Name])
      checkLaunches(Entry, A, Stated.Declared, Path, Warnings);
  }
  return true;
}

Error Annotator::decide(Plan &P) {
  if (!Options.Job.PlanPath.empty())
    return readValue(Options.Job.PlanPath, P);
  KernelReader Reader(M, Device.vendor(), Job.IsRelocatable);
  for (auto [Facts, K] : zip(Gathered, Record.Kernels))
    if (!K.FromHost.empty())
      Reader.read(Facts.Kernel, K);
  if (const Function *Edit = findUse(M, mayEditGraph))
    Record.GraphEdit = Edit->getName();
  P = planTarget(Record, Job.Given);
  P.Warnings = std::move(Warnings);
  if (Job.SavedIR.empty() || !(Job.AlwaysSaves || mayBeRevised(P)))
    return Error::success();
  return writeFile(Job.SavedIR, [&](raw_ostream &OS) {
    WriteBitcodeToFile(M, OS, /*ShouldPreserveUseListOrder=*/true);
  });
}

void Annotator::speak(const KernelFacts &Facts, const KernelPlan &K) const {
  if (K.RefusesPrivateStub && Job.HostAnswer.empty())
    diagnose(Facts.Kernel, DS_Warning,
             "subarch-launches made its stub private, but " + K.Cause.cause() +
                 "; make it static, or run that pass without options");
  // A driver that takes the plan makes its own remarks, once that is final.
  if (Options.Job.AnswerPath.empty() && Facts.isNews())
    for (const Remark &R : remarksOn(K))
      remark(M.getContext(), R);
}

void Annotator::apply(Plan &P) {
  if (Options.Job.AnswerPath.empty())
    for (const Warning &W : P.Warnings)
      warn(M.getContext(), W);
  StringMap<KernelPlan *> ByName;
  for (KernelPlan &K : P.Kernels)
    ByName[K.Name] = &K;

  std::vector<KernelFacts> Copies;
  for (KernelFacts &Facts : Gathered) {
    Function &Kernel = Facts.Kernel;
    KernelPlan *K = ByName.lookup(Kernel.getName());
    if (!K) {
      if (P.IsTrial &&
          none_of(Kernel.users(), [](User *U) { return isa<CallBase>(U); }))
        emptyKernel(Kernel);
      continue;
    }
    Facts.addProved(K->Proved);
    speak(Facts, *K);
    for (CopyPlan &C : K->Copies) {
      C.Built.reset();
      if (C.Cause)
        continue;
      Function &Copy = addEmptyCopy(Kernel, C, Device.annotations(Kernel),
                                    Job.IsRelocatable);
      eraseRecordedFacts(Copy);
      Copies.push_back(Facts.forCopy(Copy, C.Facts));
    }
    if (!K->PrivateSymbol.empty()) {
      Kernel.setName(K->PrivateSymbol);
      Kernel.setComdat(nullptr);
    }
  }
  if (!Copies.empty())
    Device = DeviceModule(M, Device.vendor());

  std::unique_ptr<DirectiveWriter> Writer =
      DirectiveWriter::create(M, Device, Options);
  for (const KernelFacts &K : concat<KernelFacts>(Gathered, Copies)) {
    LaunchFacts Facts = K.all();
    // Only the compile knew what its directives must keep.
    if (!Options.IsLinking || K.isNews())
      Writer->write(K);
    setRecordedFacts(K.Kernel, Facts);
    // What is proved of a field that was never set holds only where it is used.
    static_cast<ArgumentFacts &>(Facts) = K.declared();
    if (Options.Check && K.Original == &K.Kernel)
      insertLaunchCheck(K.Kernel, K.Processor, Facts);
  }
  Writer->finish();
}

PreservedAnalyses AnnotatePass::run(Module &M, ModuleAnalysisManager &) {
  if (Error E = checkProcessors(M)) {
    bool IsAsked =
        !Options.IsAutomatic || !Options.FactsFiles.empty() || Options.Check;
    diagnose(M.getContext(), IsAsked ? DS_Error : DS_Warning,
             toString(std::move(E)));
    return PreservedAnalyses::all();
  }
  std::optional<Vendor> V = deviceVendor(M);
  if (!V)
    return PreservedAnalyses::all();
  auto Succeeds = [&](Error E) {
    if (!E)
      return true;
    diagnose(M.getContext(), std::move(E));
    return false;
  };
  adoptSourceMarks(M);
  Annotator Work(M, *V, Options);
  if (!Succeeds(Work.load()) || !Work.gather() ||
      !Succeeds(Work.decide(*Current)))
    return PreservedAnalyses::all();
  Work.apply(*Current);
  if (Options.IsLinking)
    for (Function &F : M)
      F.removeFnAttr(AppliedKey);
  return PreservedAnalyses::none();
}
