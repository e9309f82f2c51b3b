//===- Jobs.cpp - Changes to the jobs that clang builds -------------------===//

#include "Jobs.h"
#include "JobEditor.h"
#include "llvm/ADT/StringExtras.h"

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

static void addPlugin(JobEditor &Job, const DriverContext &Context,
                      const Step &S) {
  const DriverOptions &Own = Context.Line.Own;
  bool Bounds = Own.bounds() != BoundsLevel::Off;
  if (Bounds && Job.has("-dependency-file"))
    for (const std::string &Path :
         concat<const std::string>(Own.FactsFiles, Own.Profiles))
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
  if (!Job.isDeviceCompiler() || !Job.runsPasses() ||
      (!Bounds && Label.empty()))
    return;

  Job.loadPlugin(Context.Tree.plugin());
  if (!Label.empty())
    Job.addLLVMOption("-subarch-retarget=" + Label);
  if (!Bounds)
    return Job.addLLVMOption("-subarch-automatic=false");
  for (const std::string &Path : Own.FactsFiles)
    Job.addLLVMOption("-subarch-facts=" + Path);
  if (Own.HardwareBound)
    Job.addLLVMOption("-subarch-hardware-bound");
  if (Own.Check)
    Job.addLLVMOption("-subarch-check");
}

void subarch::editJobs(clang::driver::Compilation &C,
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
    addPlugin(Job, Context, S);
  }
}
