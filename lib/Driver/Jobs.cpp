//===- Jobs.cpp - Changes to the jobs that clang builds -------------------===//

#include "Jobs.h"
#include "JobEditor.h"
#include "clang/Driver/Tool.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;

/// Clang takes the PTX version from the toolkit, even if the GPU needs more.
static void raisePTXVersion(JobEditor &Job, const Arch &A) {
  bool HasVersion = false;
  Job.rewrite([&](StringRef Word) {
    unsigned Version = 0;
    if (!Word.starts_with("+ptx") || Word.substr(4).getAsInteger(10, Version))
      return Word.str();
    HasVersion = true;
    return "+ptx" + utostr(std::max(Version, A.NV.MinPTX));
  });
  // LLVM has no feature for the oldest versions, and needs none.
  if (!HasVersion && A.NV.MinPTX >= 40) {
    Job.append("-target-feature");
    Job.append("+ptx" + Twine(A.NV.MinPTX));
  }
}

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

/// CUDA 13's fatbinary has dropped --image, which older clangs still write.
static void respellImages(JobEditor &Job) {
  Job.rewrite([](StringRef Word) {
    if (Word.consume_front("--image=profile=sm_"))
      return "--image3=kind=elf,sm=" + Word.str();
    if (Word.consume_front("--image=profile=compute_"))
      return "--image3=kind=ptx,sm=" + Word.str();
    return Word.str();
  });
}

static void addPlugin(JobEditor &Job, const DriverContext &Context,
                      const Step &S) {
  const DriverOptions &Own = Context.Line.Own;
  bool Bounds = Own.Bounds != BoundsLevel::Off;
  if (Bounds && Job.has("-dependency-file"))
    for (const std::string &Path : Own.FactsFiles)
      Job.append("-fdepfile-entry=" + Path);
  if (!Job.isDeviceCompiler() || !Job.runsPasses() || (!Bounds && !S.Retarget))
    return;

  Job.loadPlugin(Context.Tree.plugin());
  if (S.Retarget)
    Job.addLLVMOption("-subarch-retarget=" + S.Targets.front().name());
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
    if (StringRef(Command.getCreator().getShortName()) == "fatbinary" &&
        Context.SDK.CUDAVersion >= 130)
      respellImages(Job);
    if (!Job.isCompiler())
      continue;
    if (const Arch *A = Job.isDeviceCompiler() ? Job.processor() : nullptr;
        A && A->isNVIDIA())
      raisePTXVersion(Job, *A);
    if (!compat::DefinesWavefrontSize && !S.Freestanding &&
        Job.valueOf("-x") == "hip")
      defineWavefrontSize(Job);
    addPlugin(Job, Context, S);
  }
}
