//===- NVCCBackend.cpp - Puts facts into nvcc's PTX -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "NVCCBackend.h"
#include "Backend/Backend.h"
#include "Backend/Clang/ClangSession.h"
#include "Backend/Clang/Printer.h"
#include "Command/ClangFlags.h"
#include "Pairing.h"
#include "Specializer.h"
#include "Support/ScratchFile.h"
#include "subarch/Analysis/Host/Graphs.h"
#include "subarch/Binary/Resources.h"
#include "subarch/Decide/StatedFacts.h"
#include "subarch/Facts/SourceNames.h"
#include "subarch/PTX/Kernels.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ThreadPool.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

namespace {

/// One target: a file of PTX, and what ptxas makes of it.
struct Image {
  Assembly Step;
  const Arch *Processor = nullptr;
  std::string Text;
  /// Empty if the PTX is left as it is, and then why.
  std::optional<ptx::Module> Code;
  std::string WhyLeft;
  /// By symbol, for the kernels that may be edited.
  StringMap<StatedFacts> Stated;
  StringSet<> CallsLinkable;
  StringMap<std::pair<uint32_t, uint32_t>> Lengths;
  TargetState *State = nullptr;
  /// Our own messages, and those of the last build.
  std::string Errors, Output, Log;
  int Status = 0;
};

class NVCCBackend : public Backend {
public:
  NVCCBackend(const DriverContext &Context, const SourceSteps &Source,
              SourceRecord Read);

  bool readHost(HostRecord &Host) override;
  void build(ArrayRef<TargetState *> Targets) override;
  Measurement tryOut(const TargetState &T, const Plan *Trial) override;
  bool finish(const TargetState &T) override;
  bool warn(ArrayRef<Warning> Warnings) override {
    return Warnings.empty() || printer().print(Warnings);
  }
  bool writeObject(const Plan &Agreed) override;

  std::vector<Image> Images;
  int Status = 1;
  std::optional<Specializer> Hooks;

private:
  Printer printer() const;
  Image &imageOf(const TargetState &T) {
    return *find_if(Images, [&](const Image &I) { return I.State == &T; });
  }
  Obstacle whyNoLaunches() const;
  bool fail(Error E) const {
    WithColor::error(errs(), Context.Program) << toString(std::move(E)) << '\n';
    return false;
  }
  Error prepareHooks();
  Error loadEntries();
  Plan plan(Image &I);
  std::string edited(const Image &I, const Plan &P) const;
  Measurement run(Image &I, const Plan &P, bool IsKept);

  const DriverContext &Context;
  const DriverOptions &Own;
  const SourceSteps &Source;
  SourceRecord Read;
  StringSet<> Symbols;
  StringMap<KernelDeclaration> Declarations;
  /// Launches as they are, for warnings; and as far as they may be used.
  std::optional<EntryIndex> Entries;
  std::deque<KernelEntry> Usable;
};

} // namespace

bool nvcc::needsReading(const DriverOptions &Own, const SourceSteps &Source) {
  return !Source.HostPreprocessor.empty() &&
         (Own.ProfileGenerate ||
          Own.bounds() >= (Own.FactsFiles.empty() ? BoundsLevel::Inferred
                                                  : BoundsLevel::Declared));
}

NVCCBackend::NVCCBackend(const DriverContext &Context,
                         const SourceSteps &Source, SourceRecord Read)
    : Context(Context), Own(Context.Line.Own), Source(Source),
      Read(std::move(Read)) {
  for (const Assembly &Step : Source.Assemblies)
    Images.push_back({Step});
  if (Images.empty())
    Images.push_back(
        {{valueIn(Source.Front, "-arch").str(), Source.PTXFiles.front()}});
}

Printer NVCCBackend::printer() const {
  Words Flags = Context.Line.words();
  if (is_contained(Source.Front, "-w"))
    Flags.emplace_back("-w");
  if (is_contained(Source.Front, "--promote_warnings"))
    Flags.emplace_back("-Werror");
  static const std::string First = "-cc1";
  return Printer(argumentVector(First, Flags));
}

static void sayUnhooked(const DriverContext &Context, const SourceSteps &Source,
                        const Twine &Why) {
  if (Context.Line.Own.ProfileGenerate)
    warn(Context, "the launches of " + quote(Source.Path) +
                      " will not be recorded, since " + Why);
  else
    WithColor::remark(errs(), Context.Program)
        << quote(Source.Path) << " gets no copies, since " << Why << '\n';
}

Obstacle NVCCBackend::whyNoLaunches() const {
  if (Own.bounds() < BoundsLevel::Inferred)
    return Obstacle::DeclaredLevel;
  if (Source.HostPreprocessor.empty())
    return Obstacle::NoHostCode;
  return Read.Problem.empty() ? Obstacle(Obstacle::Unpaired)
                              : Obstacle(Obstacle::HostUnread, Read.Problem);
}

Error NVCCBackend::prepareHooks() {
  if (wantsHooks(Own) && !Source.HostCompiler.empty())
    if (Error E = Specializer::create(Context, Source).moveInto(Hooks))
      sayUnhooked(Context, Source, toString(std::move(E)));
  bool HasCopies = Hooks.has_value();
  for (const Image &I : Images)
    if (Hooks && I.Code) {
      // A debugger's tables name the labels of each kernel.
      HasCopies &= !I.Code->IsForDebugger;
      for (const ptx::Function &F : I.Code->Functions)
        if (auto Found = Declarations.find(F.Name);
            F.IsKernel && !F.Brace.empty())
          Hooks->describe(F, Found == Declarations.end() ? nullptr
                                                         : &Found->second);
    }
  if (HasCopies)
    return Hooks->propose(Read.Host, whyNoLaunches());
  if (Hooks && !Own.ProfileGenerate)
    sayUnhooked(Context, Source, "it is built with -G");
  for (KernelEntry &Entry : Read.Host)
    Entry.Copies.clear();
  return Error::success();
}

Error NVCCBackend::loadEntries() {
  for (Image &I : Images) {
    auto File = MemoryBuffer::getFile(I.Step.PTX);
    if (!File)
      return createFileError(I.Step.PTX, File.getError());
    I.Text = (*File)->getBuffer();
    I.Processor = findArch(I.Step.processor());
    if (!I.Processor)
      I.WhyLeft = "the table has no " + I.Step.Target;
    else if (Error E = ptx::Module::read(I.Text).moveInto(I.Code))
      I.WhyLeft = toString(std::move(E));
    else
      for (const ptx::Function &F : I.Code->Functions)
        if (F.IsKernel && !F.Brace.empty())
          Symbols.insert(F.Name);
  }

  Pairing Pairs(Symbols, Read.Host);
  auto Rename = [&](std::string &Name) {
    StringRef Theirs = Pairs.find(Name);
    if (!Theirs.empty())
      Name = Theirs;
    return !Theirs.empty();
  };
  for (const KernelDeclaration &D : Read.Declarations)
    if (StringRef Theirs = Pairs.find(D.Kernel); !Theirs.empty())
      Declarations[Theirs] = D;
  for (KernelEntry &Entry : Read.Host)
    if (!Rename(Entry.Name) && Entry.Proved) {
      Entry.Proved = false;
      Entry.Cause = Obstacle::Unpaired;
    }

  if (Error E = prepareHooks())
    return E;

  Words Sorted(Symbols.keys().begin(), Symbols.keys().end());
  sort(Sorted);
  Entries.emplace(std::move(Sorted));
  if (Own.bounds() == BoundsLevel::Off)
    return Error::success();
  Entries->watch(Read.Host);
  for (const std::string &Path : Own.FactsFiles)
    if (Error E = FactsFile::readEach(Path, [&](KernelEntry &&Entry) {
          if (StringRef(Entry.Name).starts_with("_Z"))
            Rename(Entry.Name);
          Entries->add(std::move(Entry), Path);
        }))
      return E;
  for (KernelEntry Entry : Read.Host)
    Entries->add(std::move(Entry), "");
  return Error::success();
}

bool NVCCBackend::readHost(HostRecord &Host) {
  if (Error E = loadEntries())
    return fail(std::move(E));
  // Another source may have the kernel after all, so this is never an error.
  if (!is_contained(Source.Front, "-w"))
    for (const std::string &Message : Entries->misspelled())
      subarch::warn(Context, Message);
  Host.Kernels = Read.Host;
  return true;
}

Plan NVCCBackend::plan(Image &I) {
  if (!I.Code)
    return {};
  DeviceRecord Device;
  std::vector<Warning> Warnings;
  StringMap<StringRef> Unknown;
  for (const ptx::Function &F : I.Code->Functions) {
    Device.Taken.insert(F.Name);
    if (F.Brace.empty() && mayEditGraph(F.Name))
      Device.GraphEdit = F.Name;
    if (!F.IsKernel || F.Brace.empty())
      continue;
    DeviceKernel &K = Device.Kernels.emplace_back(
        DeviceKernel{F.Name.str(), Declarations[F.Name].Place, I.Processor});
    auto Say = [&](bool IsError, const Twine &Message) {
      std::string Text =
          ("kernel " + quote(sourceName(K.Name)) + ": " + Message).str();
      if (IsError)
        I.Errors += Context.Program + ": error: " + Text + "\n";
      else
        Warnings.push_back({K.Place, Text});
    };
    LaunchFacts InSource = F.Directives.facts();
    InSource.intersect({});
    InSource.Origins = F.DirectiveTexts.empty() ? 0 : FromSource;
    InSource.Uniform = true;
    // What the source says, nvcc has accepted.
    bool IsNew = false;
    StatedFacts Facts(*I.Processor, InSource, {},
                      [&](bool IsError, const Twine &Message) {
                        if (IsNew)
                          Say(IsError, Message);
                      });
    IsNew = true;
    Facts.declare(
        Entries->match(F.Name),
        [&](const ArgumentFacts &Written) {
          return fitArguments(
              F, Written, Declarations[F.Name].Fields,
              [&](const Twine &Message) { Say(false, Message); });
        },
        K, Warnings);
    if (Facts.declared().isBeyondSource())
      Facts.checkHints(Own.HardwareBound);
    if (Facts.failed() || !F.UnknownDirective.empty()) {
      Unknown[F.Name] =
          F.UnknownDirective.empty() ? "bound" : F.UnknownDirective;
      K.FromHost.clear();
    } else {
      I.Stated.try_emplace(F.Name, Facts).first->second.stopListening();
    }
    for (const KernelEntry *&Entry : K.FromHost) {
      keepBlocks(Usable.emplace_back(*Entry));
      Entry = &Usable.back();
    }
    readKernel(*I.Code, F, Source.isRelocatable(), K);
    if (K.Code.has(Effects::CallsLinkable))
      I.CallsLinkable.insert(F.Name);
  }
  for (const KernelEntry &Entry : Entries->Elsewhere)
    for (auto &[Written, Path] : Entries->DeclaredElsewhere.lookup(Entry.Name))
      checkLaunches(Entry, *I.Processor, Written.Declared, Path, Warnings);

  Plan P = planTarget(Device, {/*IsMeasured=*/true, whyNoLaunches()});
  for (KernelPlan &K : P.Kernels)
    if (Unknown.contains(K.Name))
      K.Cause = {Obstacle::PTXLeft,
                 ("its " + Unknown[K.Name] + " is not understood").str()};
  P.Warnings = std::move(Warnings);
  return P;
}

std::string NVCCBackend::edited(const Image &I, const Plan &P) const {
  if (!I.Code || Own.bounds() == BoundsLevel::Off)
    return I.Text;
  RegisterCap Cap =
      registerCap(Context.Line, argumentVector("", I.Step.Command));
  std::vector<ptx::KernelEdit> Edits;
  for (const KernelPlan &K : P.Kernels) {
    auto Found = I.Stated.find(K.Name);
    if (Found == I.Stated.end())
      continue;
    const ptx::Function &F = *I.Code->find(K.Name);
    // Returns whether the runtime will refuse a launch that breaks the bound.
    auto Add = [&](const LaunchFacts &More, StringRef Copy) {
      StatedFacts Facts = Found->second;
      Facts.addProved(More);
      DirectiveChoice Choice =
          chooseDirectives(Facts, F.Directives, Cap, Own.HardwareBound);
      // A function that is linked in later may need all that the kernel had.
      bool IsRefused = Choice.LeavesFewerRegisters && Source.isRelocatable() &&
                       I.CallsLinkable.contains(K.Name);
      Edits.push_back(
          {&F, IsRefused ? Choice.WithOldBound : Choice.Directives, Facts.all(),
           Own.Check && (K.Facts.Origins != FromTable || !Copy.empty()), Copy});
      return !IsRefused && !Cap.IsUnknown;
    };
    if (K.Facts.isBeyondSource() || Own.HardwareBound || Own.Check) {
      bool IsEnforced = Add(K.Proved, "");
      // Only the runtime's refusal makes a proof from clang's reading safe.
      LaunchFacts &Facts = Edits.back().Facts;
      if (!IsEnforced || !K.Facts.isBeyondSource())
        Facts = Found->second.declared();
      else if (!asExact(Facts.Block))
        Facts.Block = Found->second.all().Block;
    }
    for (const CopyPlan &C : K.Copies)
      if (!C.Cause)
        Add(C.Guard, C.Name);
  }
  return rewrite(*I.Code, Edits);
}

/// A build that \p IsKept has nvcc's own paths, which debug information names.
Measurement NVCCBackend::run(Image &I, const Plan &P, bool IsKept) {
  ScratchFile Input("ptx"), Code, Output, Log;
  Words Command = I.Step.Command;
  std::string PTX = I.Step.PTX, Cubin = valueIn(Command, "-o").str();
  bool HasCode = !Cubin.empty() && !isStream(Cubin);
  if (!IsKept) {
    std::replace(Command.begin(), Command.end(), PTX, Input.path().str());
    std::replace(Command.begin(), Command.end(), Cubin, Code.path().str());
    std::tie(PTX, Cubin) = std::pair(Input.path().str(), Code.path().str());
    if (!HasCode)
      return {};
    if (P.IsTrial && !Source.isRelocatable() &&
        valueIn(Command, "-e").empty() && valueIn(Command, "--entry").empty())
      for (const KernelPlan &K : P.Kernels)
        append_range(Command, Words{"-e", K.Name});
  }
  bool AddsStatistics = HasCode && none_of(Command, asksForStatistics);
  if (AddsStatistics)
    Command.emplace_back("-v");

  Expected<int> Result = [&]() -> Expected<int> {
    if (Error E = writeFile(PTX, [&](raw_ostream &OS) { OS << edited(I, P); }))
      return E;
    if (Command.empty())
      return 0;
    return runProgram(Command, {std::nullopt, Output.path(), Log.path()});
  }();
  int Ended = Result ? *Result : 1;
  std::string Said = Log.read();
  if (!Result)
    Said += Context.Program + ": error: " + toString(Result.takeError()) + "\n";
  if (IsKept) {
    I.Status = Ended;
    I.Output = Output.read();
    I.Log = AddsStatistics ? withoutStatistics(Said) : Said;
  }

  Measurement M{!Ended, HasCode};
  if (HasCode && !Ended && I.Processor)
    if (auto File = MemoryBuffer::getFile(Cubin)) {
      M.Kernels = expectedToOptional(readResources(**File, *I.Processor, Said))
                      .value_or(ResourceMap());
      if (IsKept)
        I.Lengths = readLengthsAndLoops(**File, *I.Processor);
    }
  return M;
}

/// ptxas does the unrolling, so only its code shows what a copy gains.
static void noteCopies(const Image &I, Plan &P) {
  auto CostOf = [&](StringRef Symbol) {
    auto [Size, Loops] = I.Lengths.lookup(Symbol);
    return Cost{Size, Loops, /*IsMachineCode=*/true};
  };
  for (KernelPlan &K : P.Kernels) {
    K.Code = CostOf(K.Name);
    for (CopyPlan &C : K.Copies)
      C.Built =
          C.Cause ? std::nullopt : std::optional(BuiltCopy{CostOf(C.Name)});
  }
  dropWorthlessCopies(P);
}

void NVCCBackend::build(ArrayRef<TargetState *> Targets) {
  if (!Images.front().State)
    for (auto [I, T] : zip(Images, Targets)) {
      I.State = T;
      T->Current = plan(I);
      T->CanRebuild = !isStream(valueIn(I.Step.Command, "-o"));
    }
  // Targets that share a file of PTX take turns.
  DefaultThreadPool Pool(hardware_concurrency(Own.Jobs));
  for (const std::string &Path : Source.PTXFiles)
    Pool.async([&] {
      for (TargetState *T : Targets)
        if (Image &I = imageOf(*T); I.Step.PTX == Path)
          T->Built = I.Errors.empty() ? run(I, T->Current, /*IsKept=*/true)
                                      : Measurement();
    });
  Pool.wait();
  for (TargetState *T : Targets)
    noteCopies(imageOf(*T), T->Current);
}

bool NVCCBackend::writeObject(const Plan &Agreed) {
  if (Error E = Hooks ? Hooks->write(Agreed) : Error::success())
    return fail(std::move(E));
  return true;
}

Measurement NVCCBackend::tryOut(const TargetState &T, const Plan *Trial) {
  return run(imageOf(T), Trial ? *Trial : Plan(), /*IsKept=*/false);
}

bool NVCCBackend::finish(const TargetState &T) {
  const Image &I = imageOf(T);
  outs() << I.Output;
  errs() << I.Errors << I.Log;
  if (I.Status || !I.Errors.empty()) {
    Status = std::max(I.Status, 1);
    return false;
  }
  if (!I.Code)
    sayLeftAlone(Context, Source, I.WhyLeft);
  if (Own.bounds() != BoundsLevel::Off)
    cantFail(printer().printRemarks(T.Current));
  return true;
}

void nvcc::sayLeftAlone(const DriverContext &Context, const SourceSteps &Source,
                        const Twine &Why) {
  const DriverOptions &Own = Context.Line.Own;
  std::string Text =
      (quote(Source.Path) + " is built as nvcc builds it, since " + Why).str();
  if (!Own.FactsFiles.empty() || Own.Check || Own.Report || wantsHooks(Own))
    warn(Context, Text);
  else if (Context.Line.has(options::OPT_Rpass_missed_EQ))
    WithColor::remark(errs(), Context.Program) << Text << '\n';
}

int nvcc::assemble(const DriverContext &Context, const SourceSteps &Source,
                   SourceRecord &Record, bool &HasHooks) {
  const DriverOptions &Own = Context.Line.Own;
  NVCCBackend Compiler(Context, Source, Record);
  Record = {canonicalPath(Source.Path)};
  for (const Image &I : Compiler.Images)
    Record.Images.push_back(I.Step.processor());
  if (!compileSource(
          Compiler,
          {CompileGoal::Object, Own.Report.has_value(), Own.WholeProgram},
          Record))
    return Compiler.Status;
  HasHooks = Compiler.Hooks.has_value();
  return 0;
}
