//===- Wrapper.cpp - subarch-nvcc -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The real nvcc compiles everything. This program asks it for its steps, reads
// the launches while it works, and is called by it in place of ptxas.
//
//===----------------------------------------------------------------------===//

#include "Backend/Clang/ClangSession.h"
#include "Backend/NVCC/HostReader.h"
#include "Backend/NVCC/NVCCBackend.h"
#include "BuildTools.h"
#include "Command/OwnFlags.h"
#include "Driver/Results.h"
#include "Interception.h"
#include "Invocation.h"
#include "Support/ScratchFolder.h"
#include "subarch/Driver/Driver.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include <csignal>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

static Error becomeNVCC(const Words &Command) {
  return becomeProgram(Command.front(), ArrayRef(Command).drop_front());
}

/// Runs \p Work in a process that does not outlive this one.
static pid_t startChild(function_ref<Error()> Work) {
  outs().flush();
  pid_t Child = fork();
  if (Child)
    return Child;
  sys::unregisterHandlers();
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  Error E = Work();
  int Status = E ? 1 : 0;
  logAllUnhandledErrors(std::move(E), errs(), "subarch-nvcc: error: ");
  _exit(Status);
}

/// The status as a shell would give it.
static int waitFor(pid_t Child) {
  constexpr int BySignal = 128;
  int Status = 0;
  if (Child < 0 || sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0) < 0)
    return 1;
  return WIFEXITED(Status) ? WEXITSTATUS(Status) : BySignal + WTERMSIG(Status);
}

static Error refuseClangFlags(const DriverOptions &Own) {
  if (!Own.DeviceIR.empty() || Own.Freestanding)
    return createStringError(
        Twine(Own.Freestanding ? "--subarch-freestanding"
                               : "--subarch-device-ir") +
        " needs clang as the compiler; use subarch-clang++");
  if (Own.PrivateTemplates.value_or(false))
    return createStringError(
        "--subarch-private-templates would change nvcc's linkage; give nvcc's "
        "own -static-global-template-stub=true");
  return Error::success();
}

/// Runs \p Command, and reads the launches of its sources beside it.
static Expected<int> runWithReader(const DriverContext &Context,
                                   const DryRun &Run,
                                   const Interception &Shared,
                                   const Words &Command) {
  std::vector<std::pair<size_t, int>> Locks;
  for (auto [Index, Source] : enumerate(Run.Sources))
    if (whyOutOfReach(Source).empty() &&
        needsReading(Context.Line.Own, Source)) {
      int Lock = open(Shared.lockOf(Index).c_str(),
                      O_CREAT | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
      if (Lock < 0 || flock(Lock, LOCK_EX))
        return createFileError(Shared.lockOf(Index), errnoAsErrorCode());
      Locks.emplace_back(Index, Lock);
    }

  // Each source has a process of its own, so that a crash costs only its facts.
  pid_t Reader = startChild([&] {
    for (const std::pair<size_t, int> &Lock : Locks) {
      waitFor(startChild([&] {
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        return readLaunches(Context, Run, Run.Sources[Lock.first])
            .write(Shared.launchesOf(Lock.first));
      }));
      close(Lock.second);
    }
    return Error::success();
  });
  for (int Lock : make_second_range(Locks))
    close(Lock);
  int Status = waitFor(startChild([&] { return becomeNVCC(Command); }));
  if (Reader > 0 && !kill(Reader, SIGKILL))
    waitFor(Reader);
  return Status;
}

/// Builds with facts, where the steps allow it.
static Expected<int> intercept(const DriverContext &Context, const DryRun &Run,
                               StringRef Steps, const Words &Flags,
                               const Interception &Shared, Words Command,
                               std::vector<SourceRecord> &Records) {
  std::string Real = Command.front();
  if (Error E = Shared
                    .prepare(Run, Steps, Flags,
                             Context.Tree.binDir() + "/subarch-nvcc")
                    .moveInto(Command.front()))
    return E;
  // The new profile must change none of the steps.
  auto Spelled = [](const DryRun &R) {
    Words Lines;
    for (const Words &Step : R.Steps)
      Lines.push_back(withoutProcess(forShell(Step)));
    sort(Lines);
    return Lines;
  };
  bool IsSame = Spelled(DryRun(join(split(stepsOf(Command), Shared.mirror()),
                                    Run.variable("_HERE_")))) == Spelled(Run);
  if (!IsSame)
    Command.front() = Real;
  Expected<int> Status =
      runWithReader(Context, IsSame ? Run : DryRun(""), Shared, Command);
  for (auto [Index, Source] : enumerate(Run.Sources)) {
    StringRef Why = whyOutOfReach(Source);
    if (Status && !*Status && Why.empty() && Source.Assemblies.empty()) {
      Status = Shared.finish(Context, Source, Index);
      if (!Status || *Status)
        discard(Source.PTXFiles.front());
    }
    if (!Status || *Status)
      return Status;
    if (auto Record =
            expectedToOptional(SourceRecord::read(Shared.recordOf(Index))))
      Records.push_back(std::move(*Record));
    else
      sayLeftAlone(Context, Source,
                   Why.empty() ? "nvcc's steps cannot be intercepted" : Why);
  }
  return Status;
}

static Expected<int> runNVCC(const DriverContext &Context, Words Flags,
                             const Words &Command) {
  const DriverOptions &Own = Context.Line.Own;
  if (is_contained(Command, "--dryrun") || is_contained(Command, "-dryrun"))
    return becomeNVCC(Command);
  if (isForCCache(Command))
    return preprocessForCCache(Own, Command);
  if (Own.bounds() == BoundsLevel::Off && !Own.Report && !Own.ProfileGenerate)
    return becomeNVCC(Command);

  ScratchFolder Scratch;
  if (Error E = Scratch.enter())
    return E;
  std::string Steps = stepsOf(Command);
  DryRun Run(Steps);
  // The real steps of ptxas are taken together, so they need nvcc's number.
  for (StringRef Flag : {"-t", "--threads"})
    if (StringRef Threads = valueIn(Command, Flag);
        !Threads.empty() && all_of(Threads, isDigit))
      Flags.insert(Flags.begin(), "--offload-jobs=" + Threads.str());

  std::vector<SourceRecord> Records;
  Expected<int> Status =
      Run.Sources.empty()
          ? waitFor(startChild([&] { return becomeNVCC(Command); }))
          : intercept(Context, Run, Steps, Flags, Interception(Scratch.path()),
                      Command, Records);
  if (!Status || *Status || Run.Steps.empty())
    return Status;

  StringRef Output = valueIn(Run.Steps.back(), "-o");
  Error E = addDependencies(Run, Own.dependencies());
  if (!E && Own.Report && !Run.Sources.empty())
    E = writeReport(Own, Output.empty() ? "." : Output, std::move(Records));
  if (E) {
    discard(Output);
    return E;
  }
  if (!Own.FactsFiles.empty() &&
      is_contained(Run.Steps.back(), "-Wl,--start-group"))
    checkLinkedFacts(Context, Output);
  return 0;
}

static Expected<int> runWrapper(DriverContext &Context,
                                ArrayRef<const char *> Argv) {
  if (std::optional<Interception> Shared = Interception::ofStep(Argv.front()))
    return Shared->runStep(Context, {Argv.begin(), Argv.end()});
  if (sys::Process::GetEnv(ProbeVariable))
    return 1;
  Expected<Invocation> Asked = Invocation::read(Argv.drop_front());
  if (!Asked)
    return Asked.takeError();
  if (Error E = parseForClang(Asked->Own).moveInto(Context.Line))
    return E;
  const DriverOptions &Own = Context.Line.Own;
  if (Error E = refuseClangFlags(Own))
    return E;

  if (Asked->ForNVCC == Words{"--help"} || Asked->ForNVCC == Words{"-h"})
    printOwnFlags(outs());
  Expected<Words> Command = Asked->command();
  if (!Command)
    return Command.takeError();
  if (Own.ProfileGenerate)
    append_range(*Command,
                 Words{"-L",
                       sys::path::parent_path(Context.Tree.recorder()).str(),
                       "-lSubarchRuntime"});
  for_each(Asked->Emptied, unsetenv);
  // If it were ignored, as a parent may arrange, no status could be read.
  std::signal(SIGCHLD, SIG_DFL);
  return runNVCC(Context, Asked->Own, *Command);
}

int subarch::runNVCCDriver(ArrayRef<const char *> Argv) {
  DriverContext Context{"subarch-nvcc", Installation::llvmBinDir() + "/clang++",
                        Installation(Argv.front())};
  Expected<int> Status = runWrapper(Context, Argv);
  if (Status)
    return *Status;
  WithColor::error(errs(), Context.Program)
      << toString(Status.takeError()) << '\n';
  return 1;
}
