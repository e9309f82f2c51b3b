//===- DeviceJobs.cpp - Runs the targets of an input side by side ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceJobs.h"
#include "Driver/Workarounds/CUDAJobs.h"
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
  void agreeOnStubs(TargetBuild::Redirections Redirects) const;
  void markUnusedCopies() const;

  Compilation &C;
  const DriverContext &Context;
  DeviceResults &Results;
};

} // namespace

/// A stub serves every target, so one that needed it private builds again
/// without that proof if another refuses.
void DeviceGroup::agreeOnStubs(TargetBuild::Redirections Redirects) const {
  TargetBuild::Forgone Refused;
  for (const std::unique_ptr<TargetBuild> &Build : Builds) {
    if (Build->Status)
      return;
    for (const KernelSummary &K : Build->Summaries)
      if (K.RefusesPrivateStub)
        Refused.try_emplace(K.Name, Obstacle::OtherTarget, Build->TargetName);
  }
  for (const std::unique_ptr<TargetBuild> &Build : Builds)
    if (any_of(Build->Summaries, [&](const KernelSummary &K) {
          return K.NeedsPrivateStub && Refused.count(K.Name);
        })) {
      Build->Refused = Refused;
      Build->run(Redirects);
    }
}

/// The host launches a copy only if every target has it.
void DeviceGroup::markUnusedCopies() const {
  for (const std::unique_ptr<TargetBuild> &Other : Builds) {
    StringSet<> Names;
    for (const KernelReport &Row : Other->Report)
      Names.insert(Row.Summary.Name);
    for (const std::unique_ptr<TargetBuild> &Build : Builds)
      for (KernelReport &Row : Build->Report)
        if (!Row.Summary.Original.empty() && !Names.empty() &&
            !Names.contains(Row.Summary.Name))
          Row.Summary.Detail =
              "an unused copy, as " + Other->TargetName + " has none";
  }
}

int DeviceGroup::Execute(TargetBuild::Redirections Redirects, std::string *,
                         bool *ExecutionFailed) const {
  *ExecutionFailed = false;
  // Builds start in order, so every one before a failure has run.
  std::atomic<size_t> Next = 0;
  auto Work = [&] {
    for (size_t I; (I = Next++) < Builds.size();) {
      Builds[I]->run(Redirects);
      if (Builds[I]->Status)
        Next = Builds.size();
    }
  };
  std::list<std::thread> Helpers;
  while (Helpers.size() + 1 <
         std::min<size_t>(Context.Line.Own.Jobs, Builds.size()))
    Helpers.emplace_back(Work);
  Work();
  for (std::thread &Helper : Helpers)
    Helper.join();

  agreeOnStubs(Redirects);
  markUnusedCopies();
  for (const std::unique_ptr<TargetBuild> &Build : Builds) {
    errs() << Build->Log;
    append_range(Results.Report, Build->Report);
    if (!Build->Status)
      continue;
    reportFailure(C, *Build->Failed, Results.Status = Build->Status);
    if (!C.getDriver().isSaveTempsEnabled())
      C.CleanupFileMap(C.getResultFiles(), cast<clang::driver::JobAction>(
                                               &Build->Failed->getSource()));
    return 1;
  }
  return 0;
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
