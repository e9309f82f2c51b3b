//===- JobEdits.cpp - Changes to the jobs that clang builds ---------------===//

#include "JobEdits.h"
#include "Driver/Options/EditedIR.h"
#include "JobEditor.h"
#include "PluginCheck.h"
#include "RegisterFlags.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;
using namespace subarch;

/// HIP's headers up to ROCm 6 need a macro that clang no longer defines.
static void defineWavefrontSize(JobEditor &Job) {
  constexpr StringLiteral Macro = "__AMDGCN_WAVEFRONT_SIZE";
  if (any_of(Job.words(), [&](StringRef Word) {
        return Word.split('=').first.ends_with(Macro);
      }))
    return;
  const Arch *A = Job.isDeviceCompiler() ? Job.processor() : nullptr;
  bool Is32 = A && A->WarpSize == 32 && !Job.has("+wavefrontsize64");
  Job.append("-D" + Macro + (Is32 ? "=32" : "=64"));
}

/// CUB and Thrust choose their code by this list. As under nvcc, it has what
/// the source is compiled for; clang lists what ptxas builds.
static void listVirtualArchitectures(JobEditor &Job, const CommandLine &Line,
                                     const TargetList &Targets) {
  constexpr StringLiteral Flag = "-D__CUDA_ARCH_LIST__=";
  std::set<unsigned> Numbers;
  for (const Target &T : Targets)
    Numbers.insert(T.source().NV.Number * 10);
  Job.rewrite(
      [&](StringRef Word) { return Word.starts_with(Flag) ? "" : Word.str(); });
  if (none_of(Line.Arguments, [](const ClangArg &A) {
        return A.is(options::OPT_D) &&
               StringRef(A.Value).split('=').first == "__CUDA_ARCH_LIST__";
      }))
    Job.append(
        Flag +
        join(map_range(Numbers, [](unsigned N) { return utostr(N); }), ","));
}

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

static Error addPlugin(JobEditor &Job, const DriverContext &Context,
                       const Step &S, RegisterFlags Registers) {
  const DriverOptions &Own = Context.Line.Own;
  bool Bounds = Own.bounds() != BoundsLevel::Off;
  if (Job.has("-dependency-file"))
    for (const std::string &Path : Own.dependencies())
      Job.append("-fdepfile-entry=" + Path);
  if (Own.ProfileGenerate && !Job.isDeviceCompiler() && Job.runsPasses()) {
    Job.loadPlugin(Context.Tree.plugin());
    Job.addLLVMOption("-subarch-host-record");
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
  if (!Bounds && Label.empty() && Edited.empty())
    return Error::success();

  Job.loadPlugin(Context.Tree.plugin());
  if (!Edited.empty())
    Job.addLLVMOption("-subarch-device-ir=" + Edited);
  if (!Label.empty())
    Job.addLLVMOption("-subarch-retarget=" + Label);
  if (!Bounds) {
    Job.addLLVMOption("-subarch-automatic=false");
    return Error::success();
  }
  for (const std::string &Path : Own.FactsFiles)
    Job.addLLVMOption("-subarch-facts=" + Path);
  if (Registers.IsUnknown || Registers.MaxRegisters)
    Job.addLLVMOption("-subarch-device-registers=" +
                      Twine(Registers.IsUnknown
                                ? -1
                                : int(std::min(Registers.MaxRegisters, 255U))));
  if (Job.has("-fgpu-rdc") || Job.has("-fopenmp-is-target-device"))
    Job.addLLVMOption("-subarch-device-relocatable");
  if (Own.HardwareBound)
    Job.addLLVMOption("-subarch-hardware-bound");
  if (Own.Check)
    Job.addLLVMOption("-subarch-check");
  return Error::success();
}

Error subarch::editJobs(clang::driver::Compilation &C,
                        const DriverContext &Context, const Step &S) {
  for (clang::driver::Command &Command : C.getJobs()) {
    JobEditor Job(C, Command);
    if (!Job.isCompiler())
      continue;
    if (!S.ImplicitHeader.empty() &&
        !is_contained({"cuda", "hip"}, Job.valueOf("-x")))
      Job.remove("-include", S.ImplicitHeader);
    if (!compat::DefinesWavefrontSize && !S.Freestanding &&
        Job.valueOf("-x") == "hip")
      defineWavefrontSize(Job);
    if (S.IsCUDA && Context.Line.HasOwnTargets && Job.valueOf("-x") == "cuda")
      listVirtualArchitectures(Job, Context.Line, S.Targets);
    if (Error E = dropOtherCopies(Job, Context.Tree.plugin()))
      return E;
    if (Error E = addPlugin(Job, Context, S,
                            readRegisterFlags(C, Command, Context.Line)))
      return E;
  }
  return Error::success();
}
