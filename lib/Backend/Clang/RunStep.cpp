//===- RunStep.cpp - Runs one step of a command ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RunStep.h"
#include "CUDAJobs.h"
#include "ClangSession.h"
#include "JobEdits.h"
#include "Printer.h"
#include "Support/Redirection.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace subarch;
using clang::driver::Command;

Expected<std::vector<SourceRecord>>
subarch::recordsOf(const DriverContext &Context, const CompileGoal &Goal,
                   StringRef Input) {
  Expected<std::vector<subarch::Input>> Inputs = classifyInputs(Context.Line);
  if (!Inputs)
    return Inputs.takeError();
  Expected<std::vector<Step>> Steps = makeSteps(Context, *Inputs);
  if (!Steps)
    return Steps.takeError();
  Session Whole{Goal};
  for (const Step &S : *Steps)
    if (Error E = runStep(Context, S, Input, Whole).takeError())
      return E;
  return std::move(Whole.Records);
}

/// -fsyntax-only runs no passes, so the source of \p Job is built for its
/// warnings. Any failure just ends that, since the user has asked for no build.
static std::vector<Warning> tryBuilding(DriverContext Context, const Step &S,
                                        const JobEditor &Job, StringRef Input) {
  CommandLine &Line = Context.Line;
  erase_if(Line.Arguments, [&](const ClangArg &A) {
    return concernsOutput(A) || A.is(options::OPT_v) || A.is(options::OPT_H) ||
           (A.is(options::OPT_INPUT) && A.Words.front() != Job.source());
  });
  ScratchFile Object;
  std::string Path = Object.path().str();
  append_range(
      Line.Arguments,
      cantFail(CommandLine::parse({"-w", "-c", "-o", Path.c_str()})).Arguments);
  Line.Own.Report.reset();
  Line.Targets = S.Targets;
  Redirection Quiet(STDERR_FILENO);
  auto Records =
      expectedToOptional(recordsOf(Context, {CompileGoal::Launches}, Input));
  return Records && !Records->empty()
             ? failingLaunches(Records->front(), Line.Own.WholeProgram)
             : std::vector<Warning>();
}

/// Returns false if a warning is an error.
static bool checkAfterSyntax(StepJobs &Jobs, StringRef Input) {
  const CommandLine &Line = Jobs.Context.Line;
  if (!Line.has(options::OPT_fsyntax_only) ||
      Line.Own.bounds() < BoundsLevel::Inferred ||
      Line.has(options::OPT_w, options::OPT_E, options::OPT_M, options::OPT_MM,
               options::OPT__HASH_HASH_HASH))
    return true;
  bool Passes = true;
  StringSet<> Seen;
  for (Command &Each : Jobs.C.getJobs())
    if (JobEditor Job(Jobs.C, Each);
        Job.isCompiler() && is_contained({"cuda", "hip"}, Job.valueOf("-x")) &&
        !isPipe(Job.source()) && Seen.insert(Job.source()).second)
      Passes &= Printer(Job.words())
                    .print(tryBuilding(Jobs.Context, Jobs.S, Job, Input));
  return Passes;
}

Expected<int> subarch::runStep(const DriverContext &Context, const Step &S,
                               StringRef Input, Session &Whole) {
  ClangSession Clang(Context, S.Words, ClangSession::Report);
  clang::driver::Compilation *C = Clang.compilation();
  if (!C || Clang.hasErrors())
    return 1;
  if (Error E = editCUDAJobs(*C, Context, S))
    return E;
  StepJobs Jobs{*C, Context, S, Whole, {*C, Context.Tree.plugin()}};
  if (Error E = editJobs(*C, Context, S, Jobs.Requests))
    return E;
  std::vector<std::string> DependencyFiles;
  for (Command &Job : C->getJobs())
    DependencyFiles.emplace_back(
        JobEditor(*C, Job).valueOf("-dependency-file"));
  groupJobs(Jobs);
  if (!Context.Line.has(options::OPT__HASH_HASH_HASH))
    if (Error E = Jobs.Requests.write())
      return E;
  if (!Input.empty())
    C->Redirect({Input, std::nullopt, std::nullopt});
  if (int Status = Clang.run()) {
    // Such a file may be cut short, and has no object to describe.
    if (Clang.outputs().size() == 1)
      for_each(DependencyFiles, discard);
    return Whole.Status ? Whole.Status : Status;
  }
  append_range(Whole.Outputs, Clang.outputs());
  if (Error E = Jobs.Records.merge())
    return E;
  return !checkAfterSyntax(Jobs, Input);
}
