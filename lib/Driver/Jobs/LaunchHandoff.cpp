//===- LaunchHandoff.cpp - Hands the host's launches to device jobs -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LaunchHandoff.h"
#include "Driver/Options/SoleSource.h"
#include "HostJob.h"
#include "clang/Driver/Action.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/ToolChain.h"
#include "llvm/Option/Arg.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace subarch;
using clang::driver::Action;
using clang::driver::Command;
using clang::driver::Compilation;

static constexpr StringLiteral ImageFlag = "-fcuda-include-gpubinary";

/// The jobs of one CUDA or HIP input.
struct LaunchHandoff::Unit {
  const opt::Arg *Input = nullptr;
  std::vector<Command *> Jobs;
  /// The compilers that run passes.
  std::vector<Command *> Device;
  Command *Host = nullptr;
  /// The host compiler that reads the source; with -save-temps, not Host.
  Command *HostSource = nullptr;
  bool HostRunsTooSoon = false;
  /// A target whose image Subarch has no say in, such as amdgcnspirv.
  std::string OtherTarget;

  /// Set if the host job is to run the device jobs.
  bool OneParse = false;
  /// Set if the host source is to be parsed for its launches alone.
  std::unique_ptr<Command> ExtraParse;
};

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

static bool isRelocatable(Compilation &C, Command &Job) {
  return JobEditor(C, Job).has("-fgpu-rdc");
}

/// The file of device code that a host job embeds. It is "" if the job needs
/// none, and nothing if it takes one in a way that is not known.
static std::optional<std::string> imageOf(Compilation &C, Command &Host) {
  JobEditor Job(C, Host);
  if (Job.has(ImageFlag))
    return Job.valueOf(ImageFlag).str();
  ArrayRef<clang::driver::InputInfo> Inputs = Host.getInputInfos();
  if (Inputs.size() == 1 && isRelocatable(C, Host))
    return "";
  if (Inputs.size() == 2 && Inputs.back().isFilename() &&
      Job.has(std::string("-fembed-offload-object=") +
              Inputs.back().getFilename()))
    return Inputs.back().getFilename();
  return std::nullopt;
}

void LaunchHandoff::remark(const Twine &Message) const {
  const ClangArg *Flag = Context.Line.last({options::OPT_Rpass_missed_EQ});
  if (Flag && Regex(Flag->Value).match("subarch"))
    WithColor::remark(errs(), Context.Program)
        << Message << " [-Rpass-missed=subarch]\n";
}

Obstacle LaunchHandoff::whyDeclaredOnly(const Unit &U) const {
  const DriverOptions &Own = Context.Line.Own;
  if (Own.bounds() == BoundsLevel::Declared)
    return Obstacle::DeclaredLevel;
  if (!U.HostSource && isRelocatable(C, *U.Device.front()))
    return Obstacle::Relocatable;
  if (!U.HostSource && !Own.WholeProgram)
    return Obstacle::DeviceOnly;
  if (U.HostSource && (!U.Host || U.HostRunsTooSoon))
    return Obstacle::HostRunsFirst;
  return Obstacle::None;
}

/// People look at assembly to see a bound, so they are told why it has none,
/// unless they chose a level or have nothing that looks like a launch.
void LaunchHandoff::explainDeviceOnly(const Unit &U) const {
  const CommandLine &Line = Context.Line;
  StringRef Path = U.Input->getValue();
  if (Line.Own.Level || !Line.has(options::OPT_S) || isStream(Path) ||
      !Results.Outputs.empty() ||
      Line.has(options::OPT_w, options::OPT__HASH_HASH_HASH,
               options::OPT_Rpass_missed_EQ))
    return;
  if (auto File = MemoryBuffer::getFile(Path);
      File && (*File)->getBuffer().contains("<<<"))
    WithColor::note(errs(), Context.Program)
        << "the launches in '" << Path
        << "' give no bounds: " << Obstacle(Obstacle::DeviceOnly).str() << '\n';
}

/// A copy of a host job's arguments that stops in the plugin and writes
/// nothing.
static opt::ArgStringList parseOnly(Compilation &C,
                                    ArrayRef<std::string> Words) {
  static constexpr StringLiteral WithValue[] = {"-o",
                                                "-dependency-file",
                                                "-MT",
                                                "-MQ",
                                                "-serialize-diagnostic-file",
                                                "-opt-record-file",
                                                "-opt-record-format",
                                                "-opt-record-passes",
                                                "-header-include-file",
                                                "-split-dwarf-output",
                                                ImageFlag};
  static constexpr StringLiteral Alone[] = {
      "-E", "-S", "-emit-obj",           "-emit-llvm", "-emit-llvm-bc",
      "-H", "-v", "-disable-llvm-passes"};
  opt::ArgStringList Kept;
  for (size_t I = 0; I < Words.size(); ++I) {
    StringRef Word = Words[I];
    if (is_contained(WithValue, Word) ||
        (Word == "-mllvm" &&
         StringRef(Words[I + 1]).substr(1).starts_with(RequestOption)))
      ++I;
    else if (!is_contained(Alone, Word) &&
             !Word.starts_with("-fembed-offload-object=") &&
             !Word.starts_with("-ftime-trace") && !Word.starts_with("-W"))
      Kept.push_back(C.getArgs().MakeArgString(Word));
  }
  // The real job repeats the source's warnings, but not the plugin's.
  Kept.append({"-emit-llvm-only", "-Wno-everything", "-Wbackend-plugin"});
  return Kept;
}

void LaunchHandoff::connect(Unit &U, HostArgumentsFunction HostArguments) {
  Obstacle Cause = whyDeclaredOnly(U);
  std::vector<std::string> Words;
  if (!Cause && U.HostSource)
    append_range(Words, U.HostSource->getArguments());
  else if (!Cause)
    Words = HostArguments(U.Input->getValue());
  if (Cause.Kind == Obstacle::DeviceOnly)
    explainDeviceOnly(U);
  if (Words.empty()) {
    for (Command *Job : U.Device)
      Requests.of({C, *Job}).WhyNoLaunches =
          Cause ? Cause : Obstacle::NoHostJob;
    return;
  }

  std::optional<std::string> Image =
      U.Host && U.Host == U.HostSource ? imageOf(C, *U.Host) : std::nullopt;
  U.OneParse = Image && !C.getDriver().isSaveTempsEnabled();
  if (!U.OneParse) {
    remark("the host code of '" + Twine(U.Input->getValue()) +
           "' is parsed once more, to find its launches");
    U.ExtraParse = std::make_unique<Command>(*U.Device.front());
    U.ExtraParse->replaceArguments(parseOnly(C, Words));
  }

  const DriverOptions &Own = Context.Line.Own;
  JobEditor Reader(C, U.OneParse ? *U.Host : *U.ExtraParse);
  JobEditor FirstTarget(C, *U.Device.front());
  Request &Finder = Requests.of(Reader, U.OneParse ? nullptr : &FirstTarget);
  Finder.FindsLaunches = true;
  Finder.WholeProgram = Own.WholeProgram;
  Finder.PrivateTemplates = Own.PrivateTemplates.value_or(Own.WholeProgram);
  Finder.ChecksFacts = !Own.FactsFiles.empty();
  if (U.Host && Own.bounds() == BoundsLevel::Specialized) {
    Finder.MaxCopies = Own.MaxCopies;
    Finder.Profile = Own.ProfilePath;
  }
  Finder.IsRelocatable = isRelocatable(C, *U.Device.front());
  if (U.OneParse)
    Finder.Image = Image.value_or("");
  if (U.Host)
    describeProgram(Context.Line, C.getDefaultToolChain().getFilePaths(),
                    Finder);
  // Any request for remarks makes clang track lines, without emitting them.
  auto HasFlag = [&](StringRef Start) {
    return any_of(Reader.words(),
                  [&](StringRef Word) { return Word.starts_with(Start); });
  };
  Finder.DropsLines =
      none_of(std::array{"-R", "-debug-info-kind", "-opt-record", "-fprofile",
                         "-coverage"},
              HasFlag);
  if (!HasFlag("-Rpass"))
    Reader.append("-Rpass-analysis=subarch-lines");

  for (Command *Device : U.Device) {
    Request &R = Requests.of({C, *Device});
    R.HostAnswer = Requests.answerOf(Reader);
    R.OtherTarget = U.OtherTarget;
    if (!U.Host)
      continue;
    Request &Host = Requests.of({C, *U.Host});
    Host.WholeProgram = Own.WholeProgram;
    Host.GuardsLaunches = Finder.MaxCopies;
    Host.DeviceAnswers.push_back(R.AnswerPath);
  }
}

/// A command that links HIP's relocatable code compiles the host's first. The
/// device's compilers can go before it, if each has only the source to read.
void LaunchHandoff::runDeviceFirst(Unit &U) {
  if (!U.HostRunsTooSoon || U.Host != U.HostSource ||
      !all_of(U.Device, [&](const Command *Job) {
        return all_of(Job->getInputInfos(), [&](const auto &In) {
          return In.isFilename() &&
                 StringRef(In.getFilename()) == U.Input->getValue();
        });
      }))
    return;
  OwnedJobs Jobs = takeJobs(C);
  auto Find = [&](const Command *Job) {
    return find_if(Jobs, [&](const auto &Each) { return Each.get() == Job; });
  };
  for (const Command *Device : U.Device)
    if (auto Host = Find(U.Host), At = Find(Device); Host < At)
      std::rotate(Host, At, std::next(At));
  giveJobs(C, std::move(Jobs));
  U.HostRunsTooSoon = false;
}

void LaunchHandoff::rebuildJobs(std::vector<Unit> &Units) {
  // -### shows the jobs as they are, and in clang's order.
  bool DryRun = Context.Line.has(options::OPT__HASH_HASH_HASH);
  DenseMap<const Command *, Unit *> UnitOf;
  for (Unit &U : Units)
    for (Command *Job : U.Jobs)
      UnitOf[Job] = &U;

  OwnedJobs All;
  DenseMap<Unit *, OwnedJobs> Held;
  for (std::unique_ptr<Command> &Job : takeJobs(C)) {
    Unit *U = UnitOf.lookup(Job.get());
    if (U && U->ExtraParse)
      All.push_back(std::move(U->ExtraParse));
    if (!U || !U->OneParse || DryRun) {
      All.push_back(std::move(Job));
    } else if (Job.get() != U->Host) {
      Held[U].push_back(std::move(Job));
    } else {
      All.push_back(std::make_unique<HostJob>(
          C, *Job, groupDeviceJobs(C, std::move(Held[U]), Context, S, Results),
          Results.Status));
      U->OneParse = false;
    }
  }
  giveJobs(C, groupDeviceJobs(C, std::move(All), Context, S, Results));
}

LaunchHandoff::LaunchHandoff(Compilation &C, const DriverContext &Context,
                             const Step &S, DeviceResults &Results,
                             JobRequests &Requests,
                             HostArgumentsFunction HostArguments)
    : C(C), Context(Context), S(S), Results(Results), Requests(Requests) {
  std::vector<Unit> Units;
  for (Command &Job : C.getJobs()) {
    const auto *Input = soleInput(Job.getSource());
    if (!Input || !(clang::driver::types::isCuda(Input->getType()) ||
                    clang::driver::types::isHIP(Input->getType())))
      continue;
    const opt::Arg *Source = &Input->getInputArg();
    auto U = find_if(Units, [&](Unit &Known) { return Known.Input == Source; });
    if (U == Units.end())
      U = Units.insert(U, {Source});
    U->Jobs.push_back(&Job);

    JobEditor Editor(C, Job);
    if (Editor.isDeviceCompiler() && Editor.runsPasses()) {
      U->Device.push_back(&Job);
      U->HostRunsTooSoon |= U->Host != nullptr;
    } else if (!Editor.isCompiler() || Editor.isDeviceCompiler()) {
      continue;
    } else if (Job.getSource().getOffloadingDeviceKind()) {
      const char *Name = Job.getSource().getOffloadingArch();
      U->OtherTarget = Name ? Name : Editor.valueOf("-triple");
    } else {
      U->HostSource = U->HostSource ? U->HostSource : &Job;
      U->Host = U->Host || !Editor.runsPasses() ? U->Host : &Job;
    }
  }
  erase_if(Units, [&](const Unit &U) {
    return U.Device.empty() || Context.Line.Own.bounds() == BoundsLevel::Off;
  });
  for (Unit &U : Units) {
    runDeviceFirst(U);
    connect(U, HostArguments);
    if (!U.Host || Context.Line.has(options::OPT__HASH_HASH_HASH))
      continue;
    for (Command *Device : U.Device)
      Records.separate(JobEditor(C, *Device), JobEditor(C, *U.Host));
  }
  rebuildJobs(Units);
}
