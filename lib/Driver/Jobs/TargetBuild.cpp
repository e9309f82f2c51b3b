//===- TargetBuild.cpp - The device jobs of one input and target ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TargetBuild.h"
#include "ScratchFile.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/Tool.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;
using clang::driver::Command;

bool TargetBuild::execute(const Command &Job, ArrayRef<std::string> Extra,
                          std::string &Output) {
  // The class of the job matters, so it is changed in place and changed back.
  auto &Changed = const_cast<Command &>(Job);
  opt::ArgStringList Original = Job.getArguments(), Words = Original;
  for (const std::string &Word : Extra)
    Words.push_back(Word.c_str());
  if (Context.Line.has(options::OPT_v)) {
    raw_string_ostream OS(Log);
    Job.Print(OS, "\n", false);
  }
  Changed.replaceArguments(Words);
  ScratchFile Errors;
  std::string Message;
  bool NotStarted = false;
  Status =
      Job.Execute({Input, std::nullopt, Errors.path()}, &Message, &NotStarted);
  Changed.replaceArguments(Original);

  Output = Errors.read();
  if (!Message.empty())
    Output += Context.Program +
              ": error: unable to execute command: " + Message + "\n";
  else if (Status && Output.empty())
    Output = Context.Program + ": error: " + Job.getCreator().getShortName() +
             " failed without a message; is TMPDIR's disk full?\n";
  Status = NotStarted ? 1 : Status;
  Failed = Status ? &Job : nullptr;
  return !Status;
}

/// Leaves out what ptxas says only because we passed -v.
static std::string withoutStatistics(StringRef Log) {
  std::string Rest;
  for (StringRef Line : split(Log, '\n'))
    if (!Line.empty() && !Line.starts_with("ptxas info") &&
        !Line.contains("bytes stack frame"))
      Rest += Line.str() + "\n";
  return Rest;
}

static bool isPTXAssembler(const Command &Job) {
  return StringRef(Job.getCreator().getShortName()) == "ptxas";
}

static StringRef outputOf(clang::driver::Compilation &C, Command &Job) {
  return JobEditor(C, Job).valueOf(isPTXAssembler(Job) ? "--output-file"
                                                       : "-o");
}

bool TargetBuild::succeeds(Error E, const Command &Job) {
  if (!E)
    return true;
  Log += Context.Program + ": error: " + toString(std::move(E)) + "\n";
  Status = 1;
  Failed = &Job;
  return false;
}

TargetBuild::Outcome TargetBuild::attempt(Forgone Names, bool IsStock) {
  Log.clear();
  for (const auto &[Name, Cause] : Refused)
    Names[Name] = Cause;
  Outcome Result;
  for (const std::unique_ptr<Command> &Job : Jobs) {
    JobEditor Reader(C, *Job);
    bool IsAssembler = isPTXAssembler(*Job);
    bool AddsStatistics =
        IsAssembler && !Reader.has("-v") && !Reader.has("--verbose") &&
        !Reader.has("-res-usage") && !Reader.has("--resource-usage");
    StringRef RequestPath = JobRequests::pathIn(Reader);
    std::vector<std::string> Extra;
    std::string AnswerPath, Output;
    if (AddsStatistics)
      Extra = {"-v"};
    if (IsStock && !RequestPath.empty())
      Extra = {"-mllvm", "-subarch-automatic=false"};
    else if (!RequestPath.empty() &&
             !succeeds(JobRequests::update(RequestPath,
                                           [&](Request &R) {
                                             R.Forgone = Names;
                                             R.NeededCopies = NeededCopies;
                                             R.PlainCopies = PlainCopies;
                                             discard(AnswerPath = R.AnswerPath);
                                           }),
                       *Job))
      break;
    bool Succeeded = execute(*Job, Extra, Output);
    Log += AddsStatistics ? withoutStatistics(Output) : Output;

    // A job that fails may not have come so far.
    JobAnswer Answer;
    if (!AnswerPath.empty() && (Succeeded || sys::fs::exists(AnswerPath)))
      Succeeded &= succeeds(JobAnswer::read(AnswerPath).moveInto(Answer), *Job);
    append_range(Result.Summaries, Answer.Built);
    if (!Succeeded)
      break;

    // The last job that writes machine code has the final word.
    StringRef Path = outputOf(C, *Job);
    Result.HasCode |= IsAssembler || Reader.has("-emit-obj");
    if (!Processor || isStream(Path))
      continue;
    if (auto File = MemoryBuffer::getFile(Path))
      if (auto Kernels =
              expectedToOptional(readResources(**File, *Processor, Output)))
        Result.Kernels = std::move(*Kernels);
  }
  for (const KernelSummary &K : Result.Summaries)
    if (auto Renamed = Result.Kernels.extract(K.PrivateSymbol))
      Result.Kernels[K.Name] = Renamed.mapped();
  return Result;
}

static bool isInferred(const KernelSummary &K) {
  return K.Facts.Origins & (FromLaunches | FromGuard);
}

/// Whether any block of \p K has fewer resident with \p New than with \p Old.
static bool fitsFewer(const Arch &A, const KernelSummary &K,
                      const Resources &New, const Resources &Old) {
  if (New.SharedBytes > Old.SharedBytes ||
      (!A.hasAllLimits() && New.Registers > Old.Registers))
    return true;
  for (uint32_t Threads = K.Facts.Threads.Min;
       Threads < K.Facts.Threads.Max + A.WarpSize; Threads += A.WarpSize)
    if (uint32_t N = std::min(Threads, K.Facts.Threads.Max);
        residentBlocks(A, New, N) < residentBlocks(A, Old, N))
      return true;
  return false;
}

/// Given a bound, ptxas may trade a spill for occupancy; and unrolling needs
/// registers. Returns why \p Old is to be preferred.
static Obstacle whyWorse(const Arch &A, const KernelSummary &K,
                         const Resources &New, const Resources &Old) {
  bool IsCopy = !K.Original.empty();
  StringRef Against = IsCopy ? "than the original" : "with its bound";
  // Any file may ask about the original of a copy.
  if ((K.NeedsResidency || IsCopy) && fitsFewer(A, K, New, Old))
    return {Obstacle::FewerResident, Against};
  // A spill is better than a launch that fails.
  if (New.SpillBytes > Old.SpillBytes &&
      !registersForbid(A, Old, K.Facts.Threads.Max))
    return {Obstacle::Spills, Against};
  // A constant may take more bytes than the read that it replaces.
  constexpr uint64_t LiteralBytes = 32;
  if (IsCopy && New.SpillBytes == Old.SpillBytes &&
      !registersForbid(A, Old, K.Facts.Threads.Max) &&
      New.CodeBytes > Old.CodeBytes * K.MaxPercent / 100 + LiteralBytes)
    return {Obstacle::Grows, Against};
  return Obstacle::None;
}

/// It is empty if a job may write more than it knows of.
TargetBuild::Snapshot TargetBuild::takeSnapshot() const {
  Snapshot Saved{Log};
  for (const std::unique_ptr<Command> &Job : Jobs) {
    JobEditor Reader(C, *Job);
    if (C.getDriver().isSaveTempsEnabled() || Reader.has("-opt-record-file") ||
        Reader.has("-split-dwarf-output") ||
        Reader.has("-serialize-diagnostic-file"))
      return {};
    std::vector<std::string> Paths = {outputOf(C, *Job).str()};
    if (StringRef Path = JobRequests::pathIn(Reader); !Path.empty())
      Paths.push_back(expectedToOptional(Request::read(Path))
                          .value_or(Request())
                          .AnswerPath);
    for (const std::string &Path : Paths) {
      auto File = MemoryBuffer::getFile(Path);
      if (!File)
        return {};
      Saved.Files[Path] = (*File)->getBuffer();
    }
  }
  return Saved;
}

bool TargetBuild::restore(const Snapshot &Saved) {
  if (Saved.Files.empty())
    return false;
  for (const auto &File : Saved.Files)
    if (errorToBool(
            writeFile(File.first, [&](raw_ostream &OS) { OS << File.second; })))
      return false;
  Log = Saved.Log;
  Status = 0;
  Failed = nullptr;
  return true;
}

TargetBuild::Outcome TargetBuild::avoidHarm(Outcome First) {
  // Such as a label in inline assembly, in a loop that is now unrolled.
  if (Status)
    return Status > 0 && any_of(First.Summaries, isInferred)
               ? attempt({{"*", Obstacle::DoesNotCompile}})
               : First;

  // What cannot be shown to be harmless goes. A kernel is built again without
  // its proof only if that could be better.
  Forgone Names, Tried;
  auto Find = [](const Outcome &O, const std::string &Name) {
    auto Found = O.Kernels.find(Name);
    return Found != O.Kernels.end() && Found->second.KnowsSpills
               ? &Found->second
               : nullptr;
  };
  for (const KernelSummary &K :
       make_filter_range(First.Summaries, isInferred)) {
    const Resources *Built = Find(First, K.Name);
    if (!Built && (First.HasCode || !First.Kernels.empty() || K.NeedsResidency))
      Names[K.Name] =
          First.HasCode ? Obstacle::Unreadable : Obstacle::NoMachineCode;
    if (!Built || !K.Original.empty())
      continue;
    Resources Ideal = *Built;
    Ideal.Registers = Ideal.ScalarRegisters = Ideal.SpillBytes = 0;
    if (Obstacle Cause = whyWorse(*Processor, K, *Built, Ideal))
      Tried[K.Name] = Cause;
  }
  // Most trials find no harm, and the first build then stands.
  Snapshot FirstFiles = Tried.empty() ? Snapshot() : takeSnapshot();
  Outcome Second = Tried.empty() ? First : attempt(Tried);
  for (const KernelSummary &K : First.Summaries) {
    bool IsCopy = !K.Original.empty();
    const Resources *New = Find(First, K.Name),
                    *Old =
                        IsCopy ? Find(First, K.Original) : Find(Second, K.Name);
    // Code that builds only with its proof keeps it.
    if (!New ||
        (IsCopy ? Names.count(K.Original) : Status || !Tried.count(K.Name)))
      continue;
    if (Obstacle Cause =
            Old ? whyWorse(*Processor, K, *New, *Old) : Obstacle::Unreadable)
      Names[K.Name] = Cause;
  }
  if (Names == Tried)
    return Second;
  if (Names.empty() && restore(FirstFiles))
    return First;
  // A copy that one of those made needless may be back, and do harm in its
  // turn.
  for (;;) {
    Outcome Last = attempt(Names);
    size_t Before = Names.size();
    for (const KernelSummary &K : Last.Summaries)
      if (const Resources *New = Find(Last, K.Name),
          *Old = Find(Last, K.Original);
          New && Old)
        if (Obstacle Cause = whyWorse(*Processor, K, *New, *Old))
          Names[K.Name] = Cause;
    if (Names.size() == Before)
      return Last;
  }
}

void TargetBuild::describe(const Outcome &Ours, const Outcome &Stock) {
  std::map<StringRef, KernelBuild> ByName;
  for (const KernelSummary &K : Ours.Summaries)
    ByName[K.Name] = {TargetName, K};
  for (const auto &[Name, R] : Ours.Kernels) {
    // A cubin lists the device functions too.
    if (!Ours.Summaries.empty() && !ByName.count(Name))
      continue;
    KernelBuild &Build =
        ByName.try_emplace(Name, KernelBuild{TargetName, {Name}}).first->second;
    Build.Ours = Build.Own = R;
    if (auto Before = Stock.Kernels.find(Name); Before != Stock.Kernels.end())
      Build.Stock = Before->second;
  }
  // A launch that is too large for the original may run a copy.
  for (const KernelSummary &Copy : Ours.Summaries)
    if (auto Original = ByName.find(Copy.Original); Original != ByName.end())
      if (std::optional<Resources> &R = Original->second.Own;
          R && registersForbid(*Processor, *R, Copy.Facts.Threads.Max))
        R->Registers = 0;
  Built.clear();
  if (Processor)
    append_range(Built, make_second_range(ByName));
}

void TargetBuild::run(Redirections Redirects) {
  Input = Redirects.empty() ? std::nullopt : Redirects.front();
  Processor = findArch(StringRef(TargetName).split(':').first);
  bool Reports = Context.Line.Own.Report.has_value();
  // A stream would get both builds, and cannot be read back.
  auto IsStreamed = [&](const std::unique_ptr<Command> &Job) {
    return isStream(outputOf(C, *Job));
  };
  bool CanRepeat = none_of(Jobs, IsStreamed);
  Outcome Stock;
  if (Reports && CanRepeat)
    Stock = attempt({}, true);
  Outcome Ours = attempt({});
  if (CanRepeat)
    Ours = avoidHarm(std::move(Ours));
  Summaries = Ours.Summaries;
  MissedCopies.clear();
  for (const KernelSummary &K : Summaries)
    for (const GainlessCopy &Copy : K.Gainless)
      if (auto Built = Ours.Kernels.find(K.Name);
          Built != Ours.Kernels.end() &&
          registersForbid(*Processor, Built->second, Copy.Threads))
        MissedCopies.push_back(Copy.Name);
  describe(Ours, Stock);
  if (!Status && Reports && Ours.Kernels.empty() && !Summaries.empty() &&
      !Context.Line.has(options::OPT_w))
    Log += Context.Program + ": warning: nothing to report for " + TargetName +
           ", as its compiler writes no machine code in this command; use -c, "
           "without -fgpu-rdc, LTO or --offload-new-driver\n";
}
