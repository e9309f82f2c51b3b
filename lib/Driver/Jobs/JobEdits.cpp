//===- JobEdits.cpp - Changes to the jobs that clang builds ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "JobEdits.h"
#include "Driver/Options/ClangFlags.h"
#include "Driver/Options/EditedIR.h"
#include "Driver/Workarounds/Macros.h"
#include "PluginCheck.h"
#include "RegisterFlags.h"

using namespace llvm;
using namespace subarch;

/// The user or a --config file may load Subarch too, and it must run once.
static Error dropOtherCopies(JobEditor &Job, const std::string &Plugin) {
  Error Problem = Error::success();
  bool IsLoaded = false, RunsPasses = false;
  Job.rewrite([&](StringRef Word) -> std::string {
    StringRef Path = Word;
    bool IsPassPlugin = Path.consume_front("-fpass-plugin=");
    if (!(std::exchange(IsLoaded, Word == "-load") || IsPassPlugin) || Problem)
      return Word.str();
    bool IsOurs = false;
    Problem = checkPlugin(Path).moveInto(IsOurs);
    if (Problem || !IsOurs)
      return Word.str();
    if (!IsPassPlugin)
      return Plugin;
    return std::exchange(RunsPasses, true) ? "" : "-fpass-plugin=" + Plugin;
  });
  return Problem;
}

static Error addPlugin(clang::driver::Compilation &C,
                       clang::driver::Command &Command,
                       const DriverContext &Context, const Step &S,
                       JobRequests &Requests) {
  JobEditor Job(C, Command);
  const DriverOptions &Own = Context.Line.Own;
  bool Bounds = Own.bounds() != BoundsLevel::Off;
  if (Job.has("-dependency-file"))
    for (const std::string &Path : Own.dependencies())
      Job.append("-fdepfile-entry=" + Path);
  if (Own.ProfileGenerate && !Job.isDeviceCompiler() && Job.runsPasses())
    Requests.of(Job).RecordsLaunches = true;
  if (Bounds && Job.isDeviceCompiler() && !Job.has("-E") &&
      Job.valueOf("-x").starts_with("hip")) {
    Job.append("-load");
    Job.append(Context.Tree.frontendPlugin());
  }
  // IR names its processor in each function.
  std::string Label = S.Retarget ? S.Targets.front().name() : "";
  for (StringRef Word : Job.words())
    if (Word.starts_with("+sm_") && Word.ends_with("f"))
      Label = Word.substr(1);
  if (!Job.isDeviceCompiler() || !Job.runsPasses())
    return Error::success();
  StringRef Edited;
  if (Error E = editedIRFor(Context.Line, Job, Label).moveInto(Edited))
    return E;
  // What nvcc links, subarch-nvcc must link at every level.
  bool IsForNVLink = definesMacro(Context.Line, "__CUDACC_RDC__");
  if (!Bounds && Label.empty() && Edited.empty() && !IsForNVLink)
    return Error::success();

  Request &R = Requests.of(Job);
  R.EditedIR = Edited;
  R.IsRelocatable =
      Job.has("-fgpu-rdc") || Job.has("-fopenmp-is-target-device");
  if (!Label.empty())
    Job.addLLVMOption("-subarch-retarget=" + Label);
  if (!Bounds) {
    Job.addLLVMOption("-subarch-automatic=false");
    return Error::success();
  }
  for (const std::string &Path : Own.FactsFiles)
    Job.addLLVMOption("-subarch-facts=" + Path);
  if (!Own.FactsFiles.empty())
    Job.addLLVMOption("-subarch-facts-are-shared");
  Requests.answerOf(Job);
  R.Processor = Job.valueOf("-target-cpu");
  readRegisterFlags(C, Command, Context.Line, R);
  if (Own.HardwareBound)
    Job.addLLVMOption("-subarch-hardware-bound");
  if (Own.Check)
    Job.addLLVMOption("-subarch-check");
  return Error::success();
}

Error subarch::editJobs(clang::driver::Compilation &C,
                        const DriverContext &Context, const Step &S,
                        JobRequests &Requests) {
  for (clang::driver::Command &Command : C.getJobs()) {
    JobEditor Job(C, Command);
    if (!Job.isCompiler())
      continue;
    if (!S.ImplicitHeader.empty() &&
        !is_contained({"cuda", "hip"}, Job.valueOf("-x")))
      Job.remove("-include", S.ImplicitHeader);
    defineVendorMacros(Job, Context.Line, S);
    if (Error E = dropOtherCopies(Job, Context.Tree.plugin()))
      return E;
    if (Error E = addPlugin(C, Command, Context, S, Requests))
      return E;
  }
  return Error::success();
}
