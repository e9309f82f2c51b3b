//===- ClangBackend.cpp - Builds a source with clang's jobs ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The host's job starts first, and pauses once it has read the launches. A
// target's first job saves what the front end made, and every later build of
// that target starts from there.
//
//===----------------------------------------------------------------------===//

#include "ClangBackend.h"
#include "PausedJob.h"
#include "Printer.h"
#include "subarch/Binary/Images.h"
#include "subarch/Binary/Resources.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/DriverDiagnostic.h"
#include "clang/Driver/Tool.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/ThreadPool.h"
#include <atomic>

using namespace llvm;
using namespace subarch;
using clang::driver::Command;

namespace {

/// One run of some jobs, whose messages are held back.
struct Run {
  /// It starts from the saved IR; and, for a trial, writes only to Moved.
  enum { First, Again, Trial } Kind = First;
  /// The words that change, such as outputs.
  StringMap<std::string> Moved;
  std::string Log;
  int Status = 0;
  const Command *Failed = nullptr;

  StringRef moved(StringRef Word) const {
    auto Found = Moved.find(Word);
    return Found == Moved.end() ? Word : Found->second;
  }
};

class ClangBackend : public Backend {
public:
  ClangBackend(StepJobs &Step, const SourceJobs &Jobs,
               std::optional<StringRef> Input)
      : Step(Step), C(Step.C), Jobs(Jobs), Input(Input) {}

  bool readHost(HostRecord &Host) override;
  void build(ArrayRef<TargetState *> Targets) override;
  Measurement tryOut(const TargetState &T, const Plan *Trial) override;
  bool finish(const TargetState &T) override;
  bool warn(ArrayRef<Warning> Warnings) override {
    return Warnings.empty() || printer(Jobs.Targets.front()).print(Warnings);
  }
  bool writeObject(const Plan &Agreed) override;

private:
  struct Progress {
    TargetState *State = nullptr;
    /// What was said up to the last success of the job that runs passes, from
    /// the source.
    std::optional<std::string> FrontLog;
    Run Last;
  };

  const SourceJobs::Target &jobsOf(const TargetState &T) const {
    return *find_if(Jobs.Targets, [&](auto &J) { return J.Name == T.Name; });
  }
  Printer printer(const SourceJobs::Target &T) const {
    return Printer((T.Compiler ? T.Compiler : T.Jobs.front())->getArguments());
  }
  bool fail(const Command &Job, int Status);
  bool succeeds(Error E);
  bool runInOrder(ArrayRef<Command *> List);
  std::string execute(Command &Job, const opt::ArgStringList &Words,
                      Run &R) const;
  std::string compileAgain(const SourceJobs::Target &T, const Plan *From,
                           bool Restores, Run &R);
  Measurement runTarget(const SourceJobs::Target &T, const Plan *From, Run &R);
  void link(ArrayRef<std::pair<StringRef, Measurement *>> Into, Run &R) const;
  void buildTarget(TargetState &T);

  StepJobs &Step;
  clang::driver::Compilation &C;
  const SourceJobs &Jobs;
  std::optional<StringRef> Input;
  std::optional<PausedJob> Paused;
  std::map<std::string, Progress> ByTarget;
  Run Linked;
};

} // namespace

static StringRef outputOf(const Command &Job) {
  // The linker's wrapper lists none.
  return Job.getOutputFilenames().empty()
             ? *std::prev(find(reverse(Job.getArguments()), StringRef("-o")))
             : Job.getOutputFilenames().front().c_str();
}

/// Says that \p Job has failed, as Driver::ExecuteCompilation would.
bool ClangBackend::fail(const Command &Job, int Status) {
  const clang::driver::Tool &Tool = Job.getCreator();
  if (Status < 0)
    C.getDriver().Diag(clang::diag::err_drv_command_signalled)
        << Tool.getShortName();
  else if (Status != 1 || !Tool.hasGoodDiagnostics())
    C.getDriver().Diag(clang::diag::err_drv_command_failed)
        << Tool.getShortName() << Status;
  Step.Whole.Status = Status;
  return false;
}

bool ClangBackend::succeeds(Error E) {
  if (!E)
    return true;
  WithColor::error(errs(), Step.Context.Program)
      << toString(std::move(E)) << '\n';
  return false;
}

bool ClangBackend::runInOrder(ArrayRef<Command *> List) {
  return all_of(List, [&](const Command *Job) {
    const Command *Failed = nullptr;
    int Status = Paused && Job == Jobs.Host ? Paused->resume()
                                            : C.ExecuteCommand(*Job, Failed);
    return !Status || fail(*Job, Status);
  });
}

bool ClangBackend::readHost(HostRecord &Host) {
  if (Jobs.Reader && Jobs.Reader == Jobs.Host) {
    Expected<int> Status =
        Paused.emplace().start(C, *Jobs.Host, *Step.Requests.find(Jobs.Host));
    if (!Status)
      return succeeds(Status.takeError());
    if (*Status)
      return fail(*Jobs.Host, *Status);
  } else if (Jobs.Reader && !runInOrder(Jobs.Reader)) {
    return false;
  }
  return runInOrder(Jobs.Before) &&
         (!Jobs.Reader ||
          succeeds(
              readValue(Step.Requests.find(Jobs.Reader)->AnswerPath, Host)));
}

/// Returns what the job has said.
std::string ClangBackend::execute(Command &Job, const opt::ArgStringList &Words,
                                  Run &R) const {
  // The class of the job matters, so it is changed in place and changed back.
  opt::ArgStringList Original = Job.getArguments();
  Job.replaceArguments(Words);
  if (raw_string_ostream OS(R.Log); Step.Context.Line.has(options::OPT_v))
    Job.Print(OS, "\n", false);
  ScratchFile Errors;
  std::string Message;
  bool NotStarted = false;
  R.Status =
      Job.Execute({Input, std::nullopt, Errors.path()}, &Message, &NotStarted);
  Job.replaceArguments(Original);
  std::string Output = Errors.read(),
              Start = Step.Context.Program + ": error: ";
  if (!Message.empty())
    Output += Start + "unable to execute command: " + Message + "\n";
  else if (R.Status && Output.empty())
    Output = Start + Job.getCreator().getShortName() +
             " failed without a message; is TMPDIR's disk full?\n";
  R.Status = NotStarted ? 1 : R.Status;
  R.Failed = R.Status ? &Job : nullptr;
  return Output;
}

/// \p Job's arguments as \p R needs them.
static opt::ArgStringList wordsFor(const Command &Job, Run &R,
                                   StringSaver &Saver) {
  if (R.Kind != Run::Trial)
    return Job.getArguments();
  std::string Output = (R.moved("") + Twine(R.Moved.size()) +
                        sys::path::extension(outputOf(Job)))
                           .str();
  R.Moved[outputOf(Job)] = Output;
  opt::ArgStringList Words;
  for (StringRef Word : withoutFlags(Job.getArguments(), DescribesCode)) {
    // A package of one target's image is enough.
    if (StringRef Image = Word; Image.consume_front("--image=file=")) {
      if (size_t End = Image.find(",triple=");
          R.Moved.contains(Image.take_front(End)))
        Words.push_back(
            Saver
                .save("--image=file=" + R.moved(Image.take_front(End)) +
                      Image.substr(End))
                .begin());
    } else if (!Word.ends_with("=-save-temps=cwd") &&
               !Word.ends_with("=-save-temps=obj")) {
      Words.push_back(Saver.save(R.moved(Word)).begin());
    }
  }
  return Words;
}

/// Runs the job that has the passes with a plan, and returns what it has said.
std::string ClangBackend::compileAgain(const SourceJobs::Target &T,
                                       const Plan *From, bool Restores,
                                       Run &R) {
  Command &Job = *T.Compiler;
  JobRequest Asked = *Step.Requests.find(&Job);
  Asked.Device.Restores = Restores;
  if (R.Kind == Run::Trial) {
    std::string Old = Asked.option();
    Asked.Stem = R.moved("");
    Asked.AnswerPath.clear();
    R.Moved[Old] = Asked.option();
  }
  Asked.PlanPath = From ? Asked.Stem + ".plan.json" : "";
  if (Error E =
          joinErrors(Asked.write(), From ? writeValue(Asked.PlanPath, *From)
                                         : Error::success())) {
    std::tie(R.Status, R.Failed) = std::pair(1, &Job);
    return Step.Context.Program + ": error: " + toString(std::move(E)) + "\n";
  }

  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  opt::ArgStringList Words = wordsFor(Job, R, Saver);
  if (Restores) {
    // An empty source keeps the language's options for the back end.
    JobEditor Reader(C, Job);
    Words = withoutFlags(Words, AddsSource | DescribesSource);
    *find(reverse(Words), Reader.source()) = Reader.valueOf("-x") == "ir"
                                                 ? Asked.Device.SavedIR.c_str()
                                                 : "/dev/null";
  }
  if (R.Kind == Run::Trial)
    Words.push_back("-w");
  if (!From)
    Words.append({"-mllvm", "-subarch-automatic=false"});
  return execute(Job, Words, R);
}

/// Touches nothing that another target does, so that they can run at once.
/// After the first run, no plan \p From means the stock build.
Measurement ClangBackend::runTarget(const SourceJobs::Target &T,
                                    const Plan *From, Run &R) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  std::optional<std::string> &FrontLog = ByTarget.at(T.Name).FrontLog;
  Measurement Result;
  for (Command *Job : R.Kind == Run::First
                          ? ArrayRef(T.Jobs)
                          : ArrayRef(T.Jobs).drop_until(
                                [&](Command *J) { return J == T.Compiler; })) {
    JobEditor Reader(C, *Job);
    bool AddsStatistics =
        Reader.isAssembler() && none_of(Reader.words(), asksForStatistics);
    std::string Output;
    if (R.Kind == Run::First || Job != T.Compiler) {
      opt::ArgStringList Words = wordsFor(*Job, R, Saver);
      if (AddsStatistics)
        Words.push_back("-v");
      Output = execute(*Job, Words, R);
    } else if (R.Kind == Run::Trial) {
      Output = compileAgain(T, From, /*Restores=*/true, R);
    } else if (!FrontLog ||
               !compileAgain(T, From, /*Restores=*/true, R).empty()) {
      // Only the source has a message's place, and the pragmas that govern it.
      FrontLog.reset();
      Output = compileAgain(T, From, /*Restores=*/false, R);
    }
    R.Log += AddsStatistics ? withoutStatistics(Output) : Output;
    if (R.Status)
      break;
    if (Job == T.Compiler && !FrontLog)
      FrontLog = std::exchange(R.Log, "");

    // The last job that writes machine code has the final word.
    Result.HasCode |= Reader.isAssembler() || Reader.has("-emit-obj");
    const Arch *A = processorOf(T.Name);
    if (StringRef Path = R.moved(outputOf(*Job)); A && !isStream(Path))
      if (auto File = MemoryBuffer::getFile(Path))
        if (auto Kernels =
                expectedToOptional(readResources(**File, *A, Output)))
          Result.Kernels = std::move(*Kernels);
  }
  Result.Compiles = !R.Status;
  return Result;
}

/// Runs the jobs that make machine code for all targets, if there are such.
void ClangBackend::link(ArrayRef<std::pair<StringRef, Measurement *>> Into,
                        Run &R) const {
  if (Jobs.Link.empty() ||
      any_of(Into, [](auto &T) { return !T.second->Compiles; }))
    return;
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  // Before the last two come the jobs of targets that Subarch has no say in.
  for (Command *Job : ArrayRef(Jobs.Link).take_back(
           R.Kind == Run::First ? Jobs.Link.size() : 2))
    if (!R.Status) {
      std::string Output = execute(*Job, wordsFor(*Job, R, Saver), R);
      R.Log += Output;
    }
  R.Kind = std::max(R.Kind, Run::Again);
  for (Measurement *M : make_second_range(Into))
    *M = {!R.Status, /*HasCode=*/true};
  auto Read = [&](const Image &I, StringRef Bytes) {
    for (auto [Name, M] : Into)
      if (I.Name == Name && processorOf(Name))
        M->Kernels = expectedToOptional(
                         readResources({Bytes, ""}, *processorOf(Name), ""))
                         .value_or(ResourceMap());
  };
  if (auto File = MemoryBuffer::getFile(R.moved(outputOf(*Jobs.Link.back()))))
    consumeError(findImages(**File, false, Read).takeError());
}

void ClangBackend::buildTarget(TargetState &T) {
  const SourceJobs::Target &Own = jobsOf(T);
  Progress &P = ByTarget.at(T.Name);
  P.Last = {std::exchange(P.State, &T) ? Run::Again : Run::First};
  const JobRequest *Asked = Step.Requests.find(Own.Compiler);
  std::string Answer = Asked ? Asked->AnswerPath : "";
  discard(Answer);
  T.Built = runTarget(Own, &T.Current, P.Last);
  // A stream would get both builds, and a crash is not to be covered up.
  T.CanRebuild =
      P.Last.Status >= 0 && none_of(Own.Jobs, [](const Command *Job) {
        return isStream(outputOf(*Job));
      });
  // A job may fail before its passes, or run none.
  T.Current = {};
  if (sys::fs::exists(Answer))
    if (Error E = readValue(Answer, T.Current)) {
      P.Last.Log +=
          Step.Context.Program + ": error: " + toString(std::move(E)) + "\n";
      std::tie(P.Last.Status, P.Last.Failed) = std::pair(1, Own.Compiler);
      T.Built.Compiles = T.CanRebuild = false;
    }
}

void ClangBackend::build(ArrayRef<TargetState *> Targets) {
  for (const TargetState *T : Targets)
    ByTarget[T->Name];
  // Builds start in order, so every one before a lasting failure has run.
  std::atomic<bool> HasFailed = false;
  DefaultThreadPool Pool(
      hardware_concurrency(std::max(Step.Context.Line.Own.Jobs, 1U)));
  for (TargetState *T : Targets)
    Pool.async([&, T] {
      if (HasFailed)
        return;
      buildTarget(*T);
      if (!T->Built.Compiles && !mayBeRevised(T->Current))
        HasFailed = true;
    });
  Pool.wait();
  if (HasFailed)
    return;
  SmallVector<std::pair<StringRef, Measurement *>> All;
  for (auto &[Name, P] : ByTarget) {
    // An earlier link may have failed for another target's sake.
    P.State->Built.Compiles = !P.Last.Status;
    All.emplace_back(Name, &P.State->Built);
  }
  Linked = {Linked.Kind};
  link(All, Linked);
}

Measurement ClangBackend::tryOut(const TargetState &T, const Plan *Trial) {
  const SourceJobs::Target &Own = jobsOf(T);
  const JobRequest *Asked = Step.Requests.find(Own.Compiler);
  if (!Asked || Asked->Device.SavedIR.empty())
    return T.Built;
  ScratchFile Stem;
  Run R{Run::Trial, {{"", Stem.path().str()}}};
  Measurement Result = runTarget(Own, Trial, R);
  link({{T.Name, &Result}}, R);
  return Result;
}

bool ClangBackend::finish(const TargetState &T) {
  const Progress &P = ByTarget.at(T.Name);
  errs() << P.FrontLog.value_or("") << P.Last.Log
         << std::exchange(Linked.Log, "");
  for (const Run *R : {&P.Last, &std::as_const(Linked)})
    if (R->Status)
      return fail(*R->Failed, R->Status);
  if (Step.Context.Line.Own.Report && T.Built.Kernels.empty() &&
      !T.Current.Kernels.empty())
    subarch::warn(
        Step.Context,
        "nothing to report for " + T.Name +
            ", as its compiler writes no machine code in this command; "
            "use -c, without -fgpu-rdc or LTO");
  return T.Current.Kernels.empty() ||
         succeeds(printer(jobsOf(T)).printRemarks(T.Current));
}

bool ClangBackend::writeObject(const Plan &Agreed) {
  const JobRequest *Host = Step.Requests.find(Jobs.Host);
  return (!Host || Host->PlanPath.empty() ||
          succeeds(writeValue(Host->PlanPath, Agreed))) &&
         runInOrder(Jobs.After);
}

namespace {

class SourceJob : public Command {
public:
  SourceJob(const Command &First, StepJobs &Step, SourceJobs Jobs)
      : Command(First), Step(Step), Jobs(std::move(Jobs)) {}

  /// Under -v, each job is printed as it runs.
  void Print(raw_ostream &, const char *, bool,
             clang::driver::CrashReportInfo *) const override {}

  int Execute(ArrayRef<std::optional<StringRef>> Redirects, std::string *,
              bool *ExecutionFailed) const override {
    *ExecutionFailed = false;
    Session &Whole = Step.Whole;
    SourceRecord Record{canonicalPath(Jobs.Source)};
    for (const SourceJobs::Target &T : Jobs.Targets)
      Record.Images.push_back(T.Name);
    ClangBackend Compiler(Step, Jobs,
                          Redirects.empty() ? std::nullopt : Redirects.front());
    bool Succeeded = compileSource(Compiler, Whole.Goal, Record);
    if (Succeeded &&
        (Whole.Goal.MeasuresStock || Whole.Goal.Wants != CompileGoal::Object))
      Whole.Records.push_back(std::move(Record));
    if (Succeeded && Whole.Goal.Wants == CompileGoal::Object)
      return 0;
    if (!Step.C.getDriver().isSaveTempsEnabled())
      for (const std::unique_ptr<Command> &Job : Jobs.Owned)
        Step.C.CleanupFileMap(
            Step.C.getResultFiles(),
            cast<clang::driver::JobAction>(&Job->getSource()));
    return 1;
  }

private:
  StepJobs &Step;
  SourceJobs Jobs;
};

} // namespace

std::unique_ptr<Command> subarch::createSourceJob(const Command &First,
                                                  StepJobs &Step,
                                                  SourceJobs Jobs) {
  return std::make_unique<SourceJob>(First, Step, std::move(Jobs));
}
