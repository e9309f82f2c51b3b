//===- TargetBuild.cpp - The device jobs of one input and target ----------===//

#include "TargetBuild.h"
#include "ScratchFile.h"
#include "clang/Driver/Tool.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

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

TargetBuild::Outcome TargetBuild::attempt(ArrayRef<std::string> PluginOptions) {
  Log.clear();
  ScratchFile Summary;
  Outcome Result;
  for (const std::unique_ptr<Command> &Job : Jobs) {
    JobEditor Reader(C, *Job);
    bool IsAssembler = isPTXAssembler(*Job);
    bool IsVerbose = Reader.has("-v") || Reader.has("--verbose") ||
                     Reader.has("-res-usage") || Reader.has("--resource-usage");
    std::vector<std::string> Extra;
    if (IsAssembler && !IsVerbose)
      Extra = {"-v"};
    if (Reader.isDeviceCompiler() &&
        Reader.valueOf("-load") == Context.Tree.plugin()) {
      Extra = {"-mllvm", ("-subarch-device-summary=" + Summary.path()).str()};
      for (const std::string &Option : PluginOptions)
        Extra.insert(Extra.end(), {"-mllvm", Option});
    }
    std::string Output;
    bool Succeeded = execute(*Job, Extra, Output);
    Log += IsAssembler && !IsVerbose ? withoutStatistics(Output) : Output;
    if (!Succeeded)
      return {};

    // The last job that writes machine code has the final word.
    StringRef Path = outputOf(C, *Job);
    if (!Processor || isStream(Path))
      continue;
    if (auto File = MemoryBuffer::getFile(Path))
      if (auto Kernels =
              expectedToOptional(readResources(**File, *Processor, Output)))
        Result.Kernels = std::move(*Kernels);
  }
  Result.Summaries = readSummaries(Summary.path());
  return Result;
}

TargetBuild::Outcome TargetBuild::attemptWithout(ArrayRef<std::string> Names) {
  std::vector<std::string> Options;
  for (const std::string &Name : Names)
    Options.push_back("-subarch-device-forgo=" + Name);
  return attempt(Options);
}

/// Given a bound, ptxas may trade a spill for occupancy; and unrolling needs
/// registers. A kernel that spills less without its proof goes without, and a
/// copy that spills more than its original is not made.
TargetBuild::Outcome TargetBuild::avoidSpills(Outcome First) {
  if (First.Kernels.empty())
    return First;
  std::vector<std::string> Forgone;
  StringMap<uint32_t> Threads;
  for (const KernelSummary &K : First.Summaries)
    if ((K.Facts.Origins & FromLaunches) && K.Original.empty() &&
        First.Kernels[K.Name].SpillBytes) {
      Forgone.push_back(K.Name);
      Threads[K.Name] = K.Facts.Threads.Max;
    }
  Outcome Second = Forgone.empty() ? First : attemptWithout(Forgone);
  std::vector<std::string> Tried = Forgone;
  erase_if(Forgone, [&](const std::string &Name) {
    const Resources &Plain = Second.Kernels[Name];
    // A spill is better than a launch that fails.
    return Status || Plain.SpillBytes >= First.Kernels[Name].SpillBytes ||
           registersForbid(*Processor, Plain, Threads[Name]);
  });

  for (const KernelSummary &K : First.Summaries) {
    if (K.Original.empty() || is_contained(Forgone, K.Original))
      continue;
    Resources Original = First.Kernels[K.Original];
    if (First.Kernels[K.Name].SpillBytes > Original.SpillBytes &&
        !registersForbid(*Processor, Original, K.Facts.Threads.Max))
      Forgone.push_back(K.Name);
  }
  return Forgone == Tried ? Second : attemptWithout(Forgone);
}

void TargetBuild::run(Redirections Redirects) {
  Input = Redirects.empty() ? std::nullopt : Redirects.front();
  Processor = findArch(StringRef(TargetName).split(':').first);
  bool Reports = Context.Line.Own.Report.has_value();
  // A stream would get both builds, and cannot be read back.
  auto IsStreamed = [&](const std::unique_ptr<Command> &Job) {
    return isStream(outputOf(C, *Job));
  };
  Outcome Stock;
  if (Reports && none_of(Jobs, IsStreamed))
    Stock = attempt({"-subarch-automatic=false"});
  Outcome Ours = attempt({});
  if (!Status)
    Ours = avoidSpills(std::move(Ours));
  if (Status || !Reports)
    return;

  StringMap<const KernelSummary *> Summaries;
  for (const KernelSummary &K : Ours.Summaries)
    Summaries[K.Name] = &K;
  if (Ours.Kernels.empty() && !Summaries.empty() &&
      !Context.Line.has(options::OPT_w))
    Log += Context.Program + ": warning: nothing to report for " + TargetName +
           ", as its compiler writes no machine code in this command; use -c, "
           "without -fgpu-rdc, LTO or --offload-new-driver\n";
  StringRef File = JobEditor(C, *Jobs.front()).valueOf("-main-file-name");
  for (const auto &[Name, R] : Ours.Kernels) {
    // A cubin lists the device functions too.
    if (!Summaries.empty() && !Summaries.contains(Name))
      continue;
    KernelReport &Row =
        Report.emplace_back(KernelReport{File.str(), TargetName, Processor});
    Row.Summary = Summaries.empty() ? KernelSummary{Name} : *Summaries[Name];
    Row.Summary.Facts.Origins |= FromTable;
    Row.Ours = R;
    if (auto Before = Stock.Kernels.find(Name); Before != Stock.Kernels.end())
      Row.Stock = Before->second;
  }
}
