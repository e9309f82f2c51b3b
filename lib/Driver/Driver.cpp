//===- Driver.cpp - subarch-clang -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Options parses the command. Plan splits it into steps that clang can run. For
// each step, clang's library builds jobs, which Jobs edits and runs.
// Workarounds holds what makes up for gaps in clang, the toolkits, CMake and
// ccache.
//
//===----------------------------------------------------------------------===//

#include "subarch/Driver/Driver.h"
#include "Driver/Jobs/ClangSession.h"
#include "Driver/Jobs/HostArguments.h"
#include "Driver/Jobs/JobEdits.h"
#include "Driver/Jobs/LaunchChecks.h"
#include "Driver/Jobs/LaunchHandoff.h"
#include "Driver/Jobs/PluginCheck.h"
#include "Driver/Jobs/ScratchFolder.h"
#include "Driver/Jobs/Silence.h"
#include "Driver/NVCC/MisreadFlags.h"
#include "Driver/Options/ClangFlags.h"
#include "Driver/Options/EditedIR.h"
#include "Driver/Options/OwnFlags.h"
#include "Driver/Workarounds/CMakeQuirks.h"
#include "Driver/Workarounds/CUDAJobs.h"
#include "Driver/Workarounds/CacheKey.h"
#include "subarch/Binary/FactsCheck.h"
#include "subarch/Support/Spelling.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TargetSelect.h"
#include <unistd.h>

using namespace llvm;
using namespace subarch;
using clang::driver::Command;
using clang::driver::Compilation;

static Error checkOwnPlugin(const std::string &Path) {
  Expected<bool> IsOurs = checkPlugin(Path);
  if (!IsOurs || *IsOurs)
    return IsOurs.takeError();
  return createStringError("the plugin " + quote(Path) +
                           " is missing or damaged; reinstall Subarch");
}

/// Every target's job reads the source, and a pipe can be read only once.
static Error saveStandardInput(StringRef Path) {
  auto Text = MemoryBuffer::getSTDIN();
  if (!Text)
    return createFileError("<stdin>", Text.getError());
  return appendToFile(Path, (*Text)->getBuffer());
}

/// \p Input is the file that stands in for standard input, or "".
static Expected<int> runStep(const DriverContext &Context, const Step &S,
                             StringRef Input, DeviceResults &Results) {
  ClangSession Session(Context, S.Words, ClangSession::Report);
  Compilation *C = Session.compilation();
  if (!C || Session.hasErrors())
    return 1;

  if (Error E = editCUDAJobs(*C, Context, S))
    return E;
  JobRequests Requests(*C, Context.Tree.plugin());
  if (Error E = editJobs(*C, Context, S, Requests))
    return E;
  std::vector<std::string> DependencyFiles;
  for (Command &Job : C->getJobs())
    DependencyFiles.emplace_back(
        JobEditor(*C, Job).valueOf("-dependency-file"));
  LaunchHandoff Proofs(
      *C, Context, S, Results, Requests,
      [&](StringRef Source) { return hostArguments(Context, S, Source); });
  if (!Context.Line.has(options::OPT__HASH_HASH_HASH))
    if (Error E = Requests.write())
      return E;
  if (!Input.empty())
    C->Redirect({Input, std::nullopt, std::nullopt});
  if (int Status = Session.run()) {
    // Such a file may be cut short, and has no object to describe.
    if (Session.outputs().size() == 1)
      for_each(DependencyFiles, discard);
    return Results.Status ? Results.Status : Status;
  }
  append_range(Results.Outputs, Session.outputs());
  if (Error E = Proofs.mergeRecords())
    return E;
  return 0;
}

/// Builds the device code of \p Source for what it shows. Any failure just ends
/// that, since the user has not asked for a build.
static std::vector<SourceRecord> tryBuilding(DriverContext Context,
                                             const ClangArg &Source,
                                             StringRef Folder,
                                             StringRef Input) {
  CommandLine &Line = Context.Line;
  erase_if(Line.Arguments, [&](const ClangArg &A) {
    return concernsOutput(A) || A.is(options::OPT_v) || A.is(options::OPT_H) ||
           (A.is(options::OPT_INPUT) && A.Value != Source.Value);
  });
  std::string Object = (Folder + "/launches.o").str();
  append_range(Line.Arguments,
               cantFail(CommandLine::parse({"-w", "-c", "-o", Object.c_str()}))
                   .Arguments);
  Line.Own.Report.reset();
  DeviceResults Results;
  Results.OnlyRecords = true;
  Silence Errors(STDERR_FILENO);
  if (auto Inputs = expectedToOptional(classifyInputs(Line));
      Inputs && Inputs->front().Kind == InputKind::Offload)
    if (auto Plan = expectedToOptional(makePlan(Context, *Inputs)))
      for (const Step &S : *Plan)
        consumeError(runStep(Context, S, Input, Results).takeError());
  return std::move(Results.Records);
}

/// -fsyntax-only runs no passes. Returns false if a warning is an error.
static bool checkLaunchesAfterSyntax(const DriverContext &Context,
                                     StringRef Folder, StringRef Input) {
  const CommandLine &Line = Context.Line;
  if (!Line.has(options::OPT_fsyntax_only) ||
      Line.Own.bounds() < BoundsLevel::Inferred ||
      Line.has(options::OPT_w, options::OPT_E, options::OPT_M, options::OPT_MM))
    return true;
  bool Passes = true;
  for (const ClangArg &A : Line.Arguments)
    if (A.is(options::OPT_INPUT) && !isPipe(A.Value))
      for (const SourceRecord &Record : tryBuilding(Context, A, Folder, Input))
        Passes &= warnOfFailingLaunches(Line, Record);
  return Passes;
}

static Expected<int> runPlan(const DriverContext &Context,
                             ArrayRef<Step> Plan) {
  const CommandLine &Line = Context.Line;
  bool DryRun = Line.has(options::OPT__HASH_HASH_HASH);
  ScratchFolder Scratch;
  if (Error E = DryRun ? Error::success() : Scratch.enter())
    return E;
  std::optional<ScratchFile> Input;
  if (!DryRun && any_of(Line.Arguments, [](const ClangArg &A) {
        return A.is(options::OPT_INPUT) && A.Value == "-";
      }))
    if (Error E = saveStandardInput(Input.emplace().path()))
      return E;

  // The outputs of one command come all together or not at all.
  std::vector<StringRef> Written;
  DeviceResults Results;
  for (const Step &S : Plan) {
    if (!DryRun && !S.RenamedOutput.empty())
      Written.push_back(S.RenamedOutput);
    auto Run = [&](const Step &Part) {
      return runStep(Context, Part, Input ? Input->path() : "", Results);
    };
    if (Expected<int> Status =
            preprocessesForCache(Line) ? runForCache(Context, S, Run) : Run(S);
        !Status || *Status) {
      for_each(Written, discard);
      return Status;
    }
  }
  if (Line.Own.Report && !DryRun && !stopsBeforeIR(Line))
    if (Error E = writeReport(Line, std::move(Results.Records))) {
      for_each(Results.Outputs, discard);
      return E;
    }
  for (StringRef Path : Written)
    errs() << Context.Program << ": wrote " << Path << '\n';
  return !DryRun && !checkLaunchesAfterSyntax(Context, Scratch.path(),
                                              Input ? Input->path() : "");
}

static bool linksWithFacts(const CommandLine &Line) {
  return !Line.Own.FactsFiles.empty() && isLinking(Line) &&
         !wantsDeviceOnly(Line) &&
         !Line.has(options::OPT__HASH_HASH_HASH, options::OPT_r);
}

/// No one source knows that a name in a facts file is of no kernel at all.
static void checkLinkedFacts(const DriverContext &Context) {
  const ClangArg *Output = Context.Line.last({options::OPT_o});
  StringRef Path = Output ? StringRef(Output->Value) : "a.out";
  if (!sys::fs::is_regular_file(Path))
    return;
  auto Messages = findUnmatchedFacts(Context.Line.Own.FactsFiles, Path);
  if (!Messages)
    return warn(Context,
                "the facts are not checked: " + toString(Messages.takeError()));
  for (const std::string &Message : *Messages)
    warn(Context, Message);
}

static Expected<int> run(DriverContext &Context, ArrayRef<const char *> Words) {
  if (Error E = checkClang(Context.Clang))
    return E;
  std::vector<std::string> AsGiven(Words.begin(), Words.end());
  if (!Words.empty() && StringRef(Words.front()).starts_with("-cc1"))
    return becomeProgram(Context.Clang, AsGiven);

  BumpPtrAllocator Allocator;
  SmallVector<const char *> Expanded(Words);
  if (Error E = cl::ExpansionContext(Allocator, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(Expanded))
    return E;
  if (Error E = CommandLine::parse(Expanded).moveInto(Context.Line))
    return E;
  adaptToCMake(Context.Line);
  const CommandLine &Line = Context.Line;
  // Names such as "all" depend on the toolkit.
  bool NamesTargets = Line.namesTargets();
  if (NamesTargets)
    Context.SDK = findToolkits(Context);
  if (Error E = Context.Line.resolveTargets(
          {Context.toolchain(),
           [&](const Twine &Message) { warn(Context, Message); }}))
    return E;
  if (Line.has(options::OPT_help, options::OPT__help_hidden))
    printOwnFlags(outs());
  Expected<std::vector<Input>> Inputs = classifyInputs(Line);
  if (!Inputs)
    return Inputs.takeError();
  if (Error E = checkEditedIR(Line, *Inputs))
    return E;
  if (isPlainCommand(Line, *Inputs)) {
    // A response file may be longer than any command line.
    bool HasOwnFlags = Line.HasOwnTargets || !Line.OwnWords.empty();
    std::vector<std::string> Plain = HasOwnFlags ? Line.words() : AsGiven;
    if (compat::HasOffloadJobs && Line.Own.Jobs > 1 && isLinking(Line))
      Plain.insert(Plain.begin(),
                   {"--start-no-unused-arguments",
                    "--offload-jobs=" + std::to_string(Line.Own.Jobs),
                    "--end-no-unused-arguments"});
    if (!linksWithFacts(Line) || Inputs->empty())
      return becomeProgram(Context.Clang, Plain);
    Plain.insert(Plain.begin(), Context.Clang);
    Expected<int> Status = runProgram(Plain);
    if (Status && !*Status)
      checkLinkedFacts(Context);
    return Status;
  }

  if (Error E = nvcc::refuseMisreadFlags(Line))
    return E;
  if (Error E = checkOwnPlugin(Context.Tree.plugin()))
    return E;
  warnOfUnlinkedTargets(Context);
  InitializeAllTargetInfos();
  if (!NamesTargets)
    Context.SDK = findToolkits(Context);
  Expected<std::vector<Step>> Plan = makePlan(Context, *Inputs);
  if (!Plan)
    return Plan.takeError();
  Expected<int> Status = runPlan(Context, *Plan);
  if (Status && !*Status && linksWithFacts(Line) &&
      none_of(*Inputs, std::mem_fn(&Input::isDeviceOnly)))
    checkLinkedFacts(Context);
  return Status;
}

int subarch::runDriver(ArrayRef<const char *> Argv) {
  StringRef Program = sys::path::filename(Argv.front());
  DriverContext Context{Program.str(),
                        Installation::llvmBinDir() +
                            (Program.contains("++") ? "/clang++" : "/clang"),
                        Installation(Argv.front())};
  Expected<int> Status = run(Context, Argv.drop_front());
  if (Status)
    return *Status;
  WithColor::error(errs(), Program) << toString(Status.takeError()) << '\n';
  return 1;
}
