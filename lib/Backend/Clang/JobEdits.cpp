//===- JobEdits.cpp - Changes to the jobs that clang builds ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "JobEdits.h"
#include "ClangSession.h"
#include "Command/ClangFlags.h"
#include "Command/EditedIR.h"
#include "Macros.h"
#include "PluginCheck.h"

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

static std::string targetOf(const JobEditor &Job) {
  Target T{Job.processor()};
  if (Job.has("+xnack") || Job.has("-xnack"))
    T.XNACK = Job.has("+xnack");
  if (Job.has("+sramecc") || Job.has("-sramecc"))
    T.SRAMECC = Job.has("+sramecc");
  return T.Processor ? T.name() : "";
}

/// The command of the ptxas that will assemble what \p Compiler writes, if any.
static ArrayRef<const char *> assemblerOf(clang::driver::Compilation &C,
                                          const JobEditor &Compiler) {
  for (clang::driver::Command &Command : C.getJobs())
    if (JobEditor Job(C, Command);
        Job.isAssembler() && Job.offloadTarget() == Compiler.offloadTarget())
      return Job.words();
  return {};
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
    Requests.of(Command).Host.RecordsLaunches = true;
  if (!compat::NamesCUDAModules && !Job.isDeviceCompiler() &&
      Job.runsPasses() && Job.has("-fgpu-rdc") &&
      Job.valueOf("-aux-triple").starts_with("nvptx") &&
      !Job.has("--offload-new-driver"))
    Requests.of(Command).Host.NamesModule = true;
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
  if (Error E = editedIRFor(Context.Line, Job.valueOf("-main-file-name"),
                            Label.empty() ? targetOf(Job) : Label)
                    .moveInto(Edited))
    return E;
  // What nvlink is to take must link at every level.
  bool IsForNVLink = definesMacro(Context.Line, "__CUDACC_RDC__");
  if (!Bounds && Label.empty() && Edited.empty() && !IsForNVLink)
    return Error::success();

  DeviceRequest &R = Requests.of(Command).Device;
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
  if (StringRef Host = Job.valueOf("-fopenmp-host-ir-file-path");
      !Host.empty() && Own.bounds() >= BoundsLevel::Inferred)
    Job.addLLVMOption("-subarch-openmp-host=" + Host);
  Requests.of(Command).askForAnswer();
  R.SavedIR = Requests.of(Command).Stem + ".saved.bc";
  R.AlwaysSaves = Own.Report.has_value();
  R.Processor = Job.valueOf("-target-cpu");
  R.Cap = registerCap(Context.Line, assemblerOf(C, Job));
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

std::vector<std::string> subarch::hostArguments(const DriverContext &Context,
                                                const Step &S,
                                                StringRef Input) {
  std::vector<std::string> Words = S.Words;
  // A later -MJ replaces the user's, whose file must keep the real jobs.
  append_range(Words, std::array{"--offload-host-only", "-MJ", "/dev/null"});
  ClangSession Session(Context, Words, ClangSession::Quiet);
  if (clang::driver::Compilation *C = Session.compilation())
    for (clang::driver::Command &Job : C->getJobs())
      if (JobEditor Editor(*C, Job);
          Editor.isCompiler() && Editor.words().back() == Input) {
        // The device jobs have the same flags, and have reported any error.
        JobRequests Unused(*C, Context.Tree.plugin());
        consumeError(editJobs(*C, Context, S, Unused));
        return {Editor.words().begin(), Editor.words().end()};
      }
  return {};
}

opt::ArgStringList subarch::withoutFlags(ArrayRef<const char *> Words,
                                         unsigned Groups) {
  // A space says that a value follows, and a star that the word goes on.
  static const std::vector<StringRef> Flags[] = {
      {"-fmodule-file=*", "-fopenmp-host-ir-file-path ", "-imacros ",
       "-include ", "-include-pch "},
      {"-H", "-MQ ", "-MT ", "-dependency-file ", "-ftime-trace*",
       "-header-include-file ", "-serialize-diagnostic-file ", "-v",
       "-verify*"},
      {"--save-temps", "-opt-record-* ", "-save-temps*", "-split-dwarf-output ",
       "-stack-usage-file ", "-stats-file=*"},
      {"-E", "-S", "-disable-llvm-passes", "-emit-llvm", "-emit-llvm-bc",
       "-emit-obj", "-fcuda-include-gpubinary ", "-fembed-offload-object=*",
       "-o "}};
  auto LengthOf = [&](StringRef Word) -> size_t {
    for (auto [Bit, Group] : enumerate(Flags))
      for (StringRef Flag : Group)
        if (bool HasValue = Flag.consume_back(" ");
            Groups >> Bit & 1 &&
            (Flag.consume_back("*") ? Word.starts_with(Flag) : Word == Flag))
          return 1 + HasValue;
    return 0;
  };
  opt::ArgStringList Kept;
  for (size_t I = 0; I < Words.size();)
    if (size_t Length = LengthOf(Words[I]))
      I += Length;
    else
      Kept.push_back(Words[I++]);
  return Kept;
}
