//===- DeviceJobs.cpp - Runs the targets of an input side by side ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceJobs.h"
#include "Driver/Workarounds/CUDAJobs.h"
#include "LaunchChecks.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/DriverDiagnostic.h"
#include "clang/Driver/Tool.h"
#include "llvm/ADT/StringSet.h"
#include <atomic>
#include <list>
#include <thread>

using namespace llvm;
using namespace subarch;
using clang::driver::Command;
using clang::driver::Compilation;

void subarch::reportFailure(Compilation &C, const Command &Job, int Status) {
  const clang::driver::Tool &Tool = Job.getCreator();
  if (Status < 0)
    C.getDriver().Diag(clang::diag::err_drv_command_signalled)
        << Tool.getShortName();
  else if (Status != 1 || !Tool.hasGoodDiagnostics())
    C.getDriver().Diag(clang::diag::err_drv_command_failed)
        << Tool.getShortName() << Status;
}

namespace {

class DeviceGroup : public Command {
public:
  DeviceGroup(const Command &First, Compilation &C,
              const DriverContext &Context, DeviceResults &Results)
      : Command(First), C(C), Context(Context), Results(Results) {}

  /// Under -v, each build prints its own jobs.
  void Print(raw_ostream &, const char *, bool,
             clang::driver::CrashReportInfo *) const override {}
  int Execute(TargetBuild::Redirections Redirects, std::string *,
              bool *ExecutionFailed) const override;

  std::vector<std::unique_ptr<TargetBuild>> Builds;

private:
  bool hasFailed() const {
    return any_of(Builds, [](const auto &Build) { return Build->Status; });
  }
  void runEach(ArrayRef<TargetBuild *> Chosen,
               TargetBuild::Redirections Redirects) const;
  SourceRecord startRecord() const;
  std::vector<TargetBuild *> addMissedCopies() const;
  std::vector<TargetBuild *> refuseWhatOneLacks() const;
  std::vector<TargetBuild *> agreeOnDivisors() const;

  Compilation &C;
  const DriverContext &Context;
  DeviceResults &Results;
};

} // namespace

/// Builds start in order, so every one before a failure has run.
void DeviceGroup::runEach(ArrayRef<TargetBuild *> Chosen,
                          TargetBuild::Redirections Redirects) const {
  std::atomic<size_t> Next = 0;
  auto Work = [&] {
    for (size_t I; (I = Next++) < Chosen.size();) {
      Chosen[I]->run(Redirects);
      if (Chosen[I]->Status)
        Next = Chosen.size();
    }
  };
  std::list<std::thread> Helpers;
  while (Helpers.size() + 1 <
         std::min<size_t>(Context.Line.Own.Jobs, Chosen.size()))
    Helpers.emplace_back(Work);
  Work();
  for (std::thread &Helper : Helpers)
    Helper.join();
}

/// A copy that one target needs must be made for all. Returns the builds that
/// have to run again.
std::vector<TargetBuild *> DeviceGroup::addMissedCopies() const {
  std::vector<std::string> Needed;
  for (const std::unique_ptr<TargetBuild> &Build : Builds)
    append_range(Needed, Build->MissedCopies);
  std::vector<TargetBuild *> Again;
  if (!Needed.empty())
    for (const std::unique_ptr<TargetBuild> &Build : Builds)
      Again.emplace_back(Build.get())->NeededCopies = Needed;
  return Again;
}

/// A stub and its guard serve every target, so none may keep a private stub or
/// a copy that another lacks. Returns the builds that have to run again.
std::vector<TargetBuild *> DeviceGroup::refuseWhatOneLacks() const {
  StringSet<> Copies;
  for (const std::unique_ptr<TargetBuild> &Build : Builds)
    for (const KernelSummary &K : Build->Summaries)
      if (!K.Original.empty())
        Copies.insert(K.Name);
  TargetBuild::Forgone Refused;
  for (const std::unique_ptr<TargetBuild> &Build : Builds) {
    StringSet<> Lacking = Copies;
    for (const KernelSummary &K : Build->Summaries)
      if (K.RefusesPrivateStub)
        Lacking.insert(K.Name);
      else
        Lacking.erase(K.Name);
    // A target with no kernels has stopped before its passes.
    if (!Build->Summaries.empty())
      for (StringRef Name : Lacking.keys())
        Refused.try_emplace(Name.str(), Obstacle::OtherTarget,
                            Build->TargetName);
  }

  std::vector<TargetBuild *> Again;
  for (const std::unique_ptr<TargetBuild> &Build : Builds) {
    size_t Before = Build->Refused.size();
    for (const KernelSummary &K : Build->Summaries)
      if (auto Found = Refused.find(K.Name);
          Found != Refused.end() && (K.NeedsPrivateStub || !K.Original.empty()))
        Build->Refused.insert(*Found);
    if (Build->Refused.size() > Before)
      Again.push_back(Build.get());
  }
  return Again;
}

/// The host passes the same arguments whichever target runs. Returns the builds
/// that have to run again.
std::vector<TargetBuild *> DeviceGroup::agreeOnDivisors() const {
  StringMap<const KernelSummary *> First;
  StringSet<> Disputed;
  for (const std::unique_ptr<TargetBuild> &Build : Builds)
    for (const KernelSummary &K : Build->Summaries)
      if (First.try_emplace(K.Name, &K).first->second->Divisors != K.Divisors)
        Disputed.insert(K.Name);
  std::vector<TargetBuild *> Again;
  for (const std::unique_ptr<TargetBuild> &Build : Builds) {
    size_t Before = Build->PlainCopies.size();
    for (const KernelSummary &K : Build->Summaries)
      if (!K.Divisors.empty() && Disputed.contains(K.Name))
        Build->PlainCopies.push_back(K.Name);
    if (Build->PlainCopies.size() > Before)
      Again.push_back(Build.get());
  }
  return Again;
}

/// The source, and its launches if the host's job has found them.
SourceRecord DeviceGroup::startRecord() const {
  SourceRecord Record;
  if (!getInputInfos().empty())
    Record.Source = canonicalPath(getInputInfos().front().getBaseInput());
  for (const std::unique_ptr<Command> &Job : Builds.front()->Jobs)
    if (StringRef Path = JobRequests::pathIn({C, *Job}); !Path.empty())
      if (auto Asked = expectedToOptional(Request::read(Path)))
        if (auto Host = expectedToOptional(JobAnswer::read(Asked->HostAnswer)))
          Record.Host = std::move(Host->Found);
  return Record;
}

int DeviceGroup::Execute(TargetBuild::Redirections Redirects, std::string *,
                         bool *ExecutionFailed) const {
  *ExecutionFailed = false;
  SourceRecord Record = startRecord();
  if (Results.OnlyRecords && Record.Host.empty())
    return Results.Status = 1;
  std::vector<TargetBuild *> Again;
  Again.reserve(Builds.size());
  for (const std::unique_ptr<TargetBuild> &Build : Builds)
    Again.push_back(Build.get());
  runEach(Again, Redirects);
  if (!hasFailed())
    runEach(addMissedCopies(), Redirects);
  while (!hasFailed() && (!(Again = refuseWhatOneLacks()).empty() ||
                          !(Again = agreeOnDivisors()).empty()))
    runEach(Again, Redirects);

  for (const std::unique_ptr<TargetBuild> &Build : Builds) {
    Record.Images.push_back(Build->TargetName);
    append_range(Record.Builds, Build->Built);
  }
  if (Results.OnlyRecords || Context.Line.Own.Report)
    Results.Records.push_back(Record);
  if (Results.OnlyRecords)
    return Results.Status = 1;

  for (const std::unique_ptr<TargetBuild> &Build : Builds) {
    errs() << Build->Log;
    if (!Build->Status)
      continue;
    reportFailure(C, *Build->Failed, Results.Status = Build->Status);
    if (!C.getDriver().isSaveTempsEnabled())
      C.CleanupFileMap(C.getResultFiles(), cast<clang::driver::JobAction>(
                                               &Build->Failed->getSource()));
    return 1;
  }
  if (warnOfFailingLaunches(Context.Line, Record))
    return 0;
  C.CleanupFileMap(C.getResultFiles(), nullptr);
  return Results.Status = 1;
}

/// The target that \p Job builds for alone, as clang names it, or "".
static std::string soleTarget(Compilation &C, Command &Job, const Step &S,
                              const DriverContext &Context) {
  const char *Offloaded = Job.getSource().getOffloadingArch();
  JobEditor Reader(C, Job);
  bool IsDirect = Reader.isDeviceCompiler() || Reader.has("--gpu-name");
  std::string Name =
      Offloaded && Job.getSource().getOffloadingDeviceKind() ? Offloaded : "";
  for (const Target &T : S.Targets)
    if (Name.empty() ? IsDirect && S.Targets.size() == 1
                     : Name == nameForClang(T, S.Targets, Context.toolchain()))
      return T.name();
  return Name;
}

OwnedJobs subarch::groupDeviceJobs(Compilation &C, OwnedJobs Jobs,
                                   const DriverContext &Context, const Step &S,
                                   DeviceResults &Results) {
  const CommandLine &Line = Context.Line;
  if (Line.has(options::OPT__HASH_HASH_HASH) || stopsBeforeIR(Line))
    return Jobs;
  OwnedJobs Grouped;
  DeviceGroup *Group = nullptr;
  StringRef GroupFile;
  for (std::unique_ptr<Command> &Job : Jobs) {
    JobEditor Reader(C, *Job);
    std::string Name = soleTarget(C, *Job, S, Context);
    // Only a compiler starts a build, and a host's parse ends the group.
    bool IsCompiler = Reader.isDeviceCompiler();
    auto Build = Group ? find_if(Group->Builds,
                                 [&](auto &B) { return B->TargetName == Name; })
                       : decltype(Group->Builds.end())();
    bool Continues = Group && Build != Group->Builds.end();
    if (Name.empty() || (!IsCompiler && (!Continues || Reader.isCompiler()))) {
      Group = nullptr;
      Grouped.push_back(std::move(Job));
      continue;
    }
    if (StringRef File = Reader.valueOf("-main-file-name");
        IsCompiler && (!Group || File != GroupFile)) {
      Group = new DeviceGroup(*Job, C, Context, Results);
      Grouped.emplace_back(Group);
      GroupFile = File;
      Continues = false;
    }
    if (!Continues)
      Build = Group->Builds.insert(
          Group->Builds.end(), std::make_unique<TargetBuild>(C, Context, Name));
    (*Build)->Jobs.push_back(std::move(Job));
  }
  return Grouped;
}
