//===- SourceJobs.cpp - Sorts clang's jobs by source ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SourceJobs.h"
#include "CUDAJobs.h"
#include "ClangBackend.h"
#include "Command/SoleSource.h"
#include "JobEdits.h"
#include "clang/Driver/ToolChain.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Option/Arg.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace subarch;
using clang::driver::Action;
using clang::driver::Command;
using clang::driver::Compilation;

/// The input that \p A comes from, or null if it has several.
static const clang::driver::InputAction *soleInput(const Action &A) {
  if (auto *Input = dyn_cast<clang::driver::InputAction>(&A))
    return Input;
  const clang::driver::InputAction *Found = nullptr;
  for (const Action *Source : A.getInputs()) {
    const auto *Input = soleInput(*Source);
    if (!Input || (Found && &Found->getInputArg() != &Input->getInputArg()))
      return nullptr;
    Found = Input;
  }
  return Found;
}

/// The target that \p Job builds for alone, or "".
static std::string soleTarget(const JobEditor &Job, const StepJobs &Step) {
  const TargetList &Targets = Step.S.Targets;
  StringRef Name = Job.offloadTarget();
  bool IsDirect = Job.isDeviceCompiler() || Job.isAssembler();
  for (const Target &T : Targets)
    if (Name.empty()
            ? IsDirect && Targets.size() == 1
            : Name == nameForClang(T, Targets, Step.Context.toolchain()))
      return T.name();
  return Name.str();
}

/// The file of device code that a host job embeds. It is "" if the job needs
/// none, and nothing if it takes one in a way that is not known.
static std::optional<std::string> imageOf(Compilation &C, Command &Host) {
  JobEditor Job(C, Host);
  if (StringRef Image = Job.valueOf("-fcuda-include-gpubinary"); !Image.empty())
    return Image.str();
  ArrayRef<clang::driver::InputInfo> Inputs = Host.getInputInfos();
  if (Inputs.size() == 1 && Job.has("-fgpu-rdc"))
    return "";
  if (Inputs.size() == 2 && Inputs.back().isFilename() &&
      Job.has(std::string("-fembed-offload-object=") +
              Inputs.back().getFilename()))
    return Inputs.back().getFilename();
  return std::nullopt;
}

namespace {

class Sorter {
public:
  Sorter(StepJobs &Step, StringRef Source)
      : Step(Step), C(Step.C), Line(Step.Context.Line), Jobs{Source.str()} {}

  void sort(ArrayRef<Command *> All);
  void connect();
  /// Leaves to clang the jobs after the last that the back end runs.
  void trim(ArrayRef<Command *> All);

  StepJobs &Step;
  Compilation &C;
  const CommandLine &Line;
  SourceJobs Jobs;

private:
  Obstacle whyDeclaredOnly(Command &Device) const;
  void remark(const Twine &Text) const;
  void explainDeviceOnly() const;
  Command *findReader(Command &Device);

  /// The host's job that reads the source; with -save-temps, not Jobs.Host.
  Command *HostSource = nullptr;
  /// A target whose image Subarch has no say in, such as amdgcnspirv.
  std::string OtherTarget;
};

} // namespace

void Sorter::sort(ArrayRef<Command *> All) {
  JobList &Rest = Jobs.After;
  for (Command *Each : All) {
    JobEditor Job(C, *Each);
    std::string Name = soleTarget(Job, Step);
    auto T = find_if(Jobs.Targets, [&](auto &T) { return T.Name == Name; });
    // Only a compiler starts a target.
    if (T == Jobs.Targets.end() && Job.isDeviceCompiler())
      T = Jobs.Targets.insert(T, {Name});
    if (T != Jobs.Targets.end() &&
        (Job.isDeviceCompiler() || (!Name.empty() && !Job.isCompiler()))) {
      T->Jobs.push_back(Each);
      if (!T->Compiler && Job.isCompiler() && Job.runsPasses())
        T->Compiler = Each;
      auto Needed =
          find_if(reverse(Rest), [&](const Command *Earlier) {
            return any_of(Earlier->getOutputFilenames(),
                          [&](StringRef File) { return Job.has(File); });
          }).base();
      Jobs.Before.insert(Jobs.Before.end(), Rest.begin(), Needed);
      Rest.erase(Rest.begin(), Needed);
      continue;
    }
    Rest.push_back(Each);
    if (Job.has("--emit-fatbin-only")) {
      std::swap(Jobs.Link, Rest);
    } else if (Job.isCompiler() &&
               Each->getSource().getOffloadingDeviceKind()) {
      OtherTarget = Name.empty() ? Job.valueOf("-triple") : Name;
    } else if (Job.isCompiler()) {
      HostSource = HostSource ? HostSource : Each;
      Jobs.Host = Jobs.Host || !Job.runsPasses() ? Jobs.Host : Each;
    }
  }
}

void Sorter::trim(ArrayRef<Command *> All) {
  const Command *Last = nullptr;
  for (const Command *Job : All)
    if (Job == Jobs.Reader || !is_contained(Jobs.After, Job))
      Last = Job;
  for (const Command *Job : reverse(All)) {
    if (Job == Last)
      return;
    Jobs.After.pop_back();
  }
}

Obstacle Sorter::whyDeclaredOnly(Command &Device) const {
  if (Line.Own.bounds() == BoundsLevel::Declared)
    return Obstacle::DeclaredLevel;
  if (!HostSource && JobEditor(C, Device).has("-fgpu-rdc"))
    return Obstacle::Relocatable;
  if (!HostSource && !Line.Own.WholeProgram)
    return Obstacle::DeviceOnly;
  if (HostSource && (!Jobs.Host || is_contained(Jobs.Before, Jobs.Host)))
    return Obstacle::HostRunsFirst;
  return Obstacle::None;
}

void Sorter::remark(const Twine &Text) const {
  const ClangArg *Flag = Line.last({options::OPT_Rpass_missed_EQ});
  if (Flag && Regex(Flag->Value).match("subarch"))
    WithColor::remark(errs(), Step.Context.Program)
        << Text << " [-Rpass-missed=subarch]\n";
}

/// People look at assembly to see a bound, so they are told why it has none,
/// unless they chose a level or have nothing that looks like a launch.
void Sorter::explainDeviceOnly() const {
  if (Line.Own.Level || !Line.has(options::OPT_S) || isStream(Jobs.Source) ||
      !Step.Whole.Outputs.empty() ||
      Line.has(options::OPT_w, options::OPT__HASH_HASH_HASH,
               options::OPT_Rpass_missed_EQ))
    return;
  if (auto File = MemoryBuffer::getFile(Jobs.Source);
      File && (*File)->getBuffer().contains("<<<"))
    WithColor::note(errs(), Step.Context.Program)
        << "the launches in '" << Jobs.Source
        << "' give no bounds: " << Obstacle(Obstacle::DeviceOnly).str() << '\n';
}

/// The host's own job if it can pause, or else one that stops in the plugin and
/// writes nothing.
Command *Sorter::findReader(Command &Device) {
  if (Jobs.Host && Jobs.Host == HostSource &&
      !C.getDriver().isSaveTempsEnabled())
    if (std::optional<std::string> Image = imageOf(C, *Jobs.Host)) {
      Step.Requests.of(*Jobs.Host).Host.Image = *Image;
      return Jobs.Host;
    }
  opt::ArgStringList Words;
  if (HostSource)
    Words = HostSource->getArguments();
  else
    for (const std::string &Word :
         hostArguments(Step.Context, Step.S, Jobs.Source))
      Words.push_back(C.getArgs().MakeArgString(Word));
  if (Words.empty())
    return nullptr;
  remark("the host code of '" + Jobs.Source +
         "' is parsed once more, to find its launches");
  Words = withoutFlags(Words, DescribesSource | DescribesCode | ChoosesOutput);
  // The real job repeats the source's warnings, but not the plugin's.
  erase_if(Words, [](StringRef Word) { return Word.starts_with("-W"); });
  Words.append({"-emit-llvm-only", "-Wno-everything", "-Wbackend-plugin"});
  Command &Reader = *Jobs.Owned.emplace_back(std::make_unique<Command>(Device));
  Reader.replaceArguments(Words);
  for (StringRef Word : Words)
    if (Word.starts_with(("-" + RequestOption).str()))
      JobEditor(C, Reader).remove("-mllvm", Word);
  Step.Requests.of(Reader, &Device);
  return &Reader;
}

void Sorter::connect() {
  JobList Device;
  for (const SourceJobs::Target &T : Jobs.Targets)
    if (T.Compiler)
      Device.push_back(T.Compiler);
  if (Device.empty())
    return remark("clang runs no passes on the device code of '" + Jobs.Source +
                  "' in this command, so it gets no facts");
  for (Command *Job : Device)
    if (Jobs.Host && !Line.has(options::OPT__HASH_HASH_HASH))
      Step.Records.separate({C, *Job}, {C, *Jobs.Host});
  Obstacle Cause = whyDeclaredOnly(*Device.front());
  if (Cause.Kind == Obstacle::DeviceOnly)
    explainDeviceOnly();
  if (!Cause)
    Jobs.Reader = findReader(*Device.front());
  if (!Jobs.Reader) {
    for (Command *Job : Device)
      Step.Requests.of(*Job).Device.Given.WhyNoLaunches =
          Cause ? Cause : Obstacle::NoHostJob;
    return;
  }

  const DriverOptions &Own = Line.Own;
  JobRequest &Finder = Step.Requests.of(*Jobs.Reader);
  ProofOptions &Reading = Finder.Host.Reading.emplace();
  Reading.WholeProgram = Own.WholeProgram;
  Reading.PrivateTemplates = Own.PrivateTemplates.value_or(Own.WholeProgram);
  Reading.ChecksFacts = !Own.FactsFiles.empty();
  Reading.IsRelocatable = JobEditor(C, *Device.front()).has("-fgpu-rdc");
  if (Jobs.Host && Own.bounds() == BoundsLevel::Specialized) {
    Reading.MaxCopies = Own.MaxCopies;
    Reading.ProfilePath = Own.ProfilePath;
  }
  if (Jobs.Host) {
    Reading.Program =
        describeProgram(Line, C.getDefaultToolChain().getFilePaths());
    JobRequest &Host = Step.Requests.of(*Jobs.Host);
    Host.PlanPath = Host.Stem + ".plan.json";
    Host.Host.WholeProgram = Own.WholeProgram;
    Host.Host.GuardsLaunches = Reading.MaxCopies;
  }
  // Any request for remarks makes clang track lines, without emitting them.
  JobEditor Reader(C, *Jobs.Reader);
  Finder.Host.DropsLines = !Reader.hasAny(
      {"-R", "-debug-info-kind", "-opt-record", "-fprofile", "-coverage"});
  if (!Reader.hasAny({"-Rpass"}))
    Reader.append("-Rpass-analysis=subarch-lines");
  for (Command *Job : Device) {
    DeviceRequest &R = Step.Requests.of(*Job).Device;
    R.HostAnswer = Finder.askForAnswer();
    R.Given = {true, Obstacle::NotInHost, OtherTarget};
    if (const Arch *A = findArch(JobEditor(C, *Job).valueOf("-target-cpu"));
        A && !is_contained(Reading.WarpSizes, A->WarpSize))
      Reading.WarpSizes.push_back(A->WarpSize);
  }
}

void subarch::groupJobs(StepJobs &Step) {
  const CommandLine &Line = Step.Context.Line;
  if (stopsBeforeIR(Line))
    return;
  MapVector<const opt::Arg *, std::pair<clang::driver::types::ID, JobList>>
      Inputs;
  for (Command &Job : Step.C.getJobs())
    if (const auto *Input = soleInput(Job.getSource())) {
      auto &[Type, All] = Inputs[&Input->getInputArg()];
      Type = Input->getType();
      All.push_back(&Job);
    }
  for (auto &[Source, Found] : Inputs) {
    auto &[Type, All] = Found;
    Sorter Work(Step, Source->getValue());
    Work.sort(All);
    SourceJobs &Jobs = Work.Jobs;
    if (Jobs.Targets.empty())
      continue;
    if ((clang::driver::types::isCuda(Type) ||
         clang::driver::types::isHIP(Type)) &&
        Line.Own.bounds() != BoundsLevel::Off)
      Work.connect();
    size_t Left = Jobs.After.size();
    Work.trim(All);
    ArrayRef<Command *> Taken =
        ArrayRef(All).drop_back(Left - Jobs.After.size());

    OwnedJobs List = takeJobs(Step.C);
    auto First =
        find_if(List, [&](auto &Job) { return Job.get() == Taken.front(); });
    // -### shows the jobs as they are, and in clang's order.
    if (Line.has(options::OPT__HASH_HASH_HASH)) {
      List.insert(First, std::make_move_iterator(Jobs.Owned.begin()),
                  std::make_move_iterator(Jobs.Owned.end()));
    } else {
      for (std::unique_ptr<Command> &Job : List)
        if (is_contained(Taken, Job.get()))
          Jobs.Owned.push_back(std::move(Job));
      *First = createSourceJob(*Taken.front(), Step, std::move(Jobs));
      llvm::erase(List, nullptr);
    }
    giveJobs(Step.C, std::move(List));
  }
}
