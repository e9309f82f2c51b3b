//===- StepBuilder.cpp - The arguments for one run of clang ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "StepBuilder.h"
#include "CUDAJobs.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace subarch;
namespace types = clang::driver::types;

/// The newest toolkit that the tests cover, times ten.
static constexpr unsigned NewestTestedCUDA = 132;

std::string subarch::withTag(StringRef Path, StringRef Tag) {
  // If that link leads to a file, clang would rename its output over the link.
  if (isStream(Path))
    return Path == "/dev/stdout" ? "-" : Path.str();
  StringRef Ending = sys::path::extension(Path);
  return (Path.drop_back(Ending.size()) + "-" + Tag + Ending).str();
}

namespace {

class StepBuilder {
public:
  StepBuilder(const DriverContext &Context, const StepRequest &Request);
  Expected<Step> build();

private:
  void add(std::initializer_list<std::string> Words) {
    append_range(Result.Words, Words);
  }
  bool userHandlesHeaders() const {
    return Line.has(compat::NoGPUIncludes, options::OPT_nostdinc);
  }
  Error checkTargets() const;
  Error fitTargets();
  Error chooseHeaders();
  void addDeviceTarget();
  void addOffloadHeaders();
  void addUserArguments();
  void addInput(const Input &In);
  void addRuntime();
  void addCUDARuntime();

  const DriverContext &Context;
  const CommandLine &Line;
  const StepRequest &Request;
  InputKind Kind;
  /// Of the first target, or else of the language.
  Vendor V;
  /// What the last -x written says.
  types::ID Language = types::TY_Nothing;
  Step Result;
};

} // namespace

StepBuilder::StepBuilder(const DriverContext &Context,
                         const StepRequest &Request)
    : Context(Context), Line(Context.Line), Request(Request),
      Kind(Request.Leader->Kind) {
  Result.Targets = Request.Targets;
  if (!Request.Targets.empty())
    V = Request.Targets.front().vendor();
  else
    V = types::isHIP(Request.Leader->Arg->Type) ? Vendor::AMD : Vendor::NVIDIA;
  Result.IsCUDA = Kind == InputKind::Offload && traitsOf(V).HasPTX;
}

Error StepBuilder::checkTargets() const {
  const ClangArg *Explicit = Line.last({options::OPT_target});
  if (Explicit && Request.Leader->isDeviceOnly() && !Request.Targets.empty() &&
      Triple(Explicit->Value).getArch() != Triple(vendorTriple(V)).getArch())
    return createStringError("--target=" + Explicit->Value +
                             " contradicts the target " +
                             Request.Targets.front().name() + "; remove it");
  const ClangArg *CPU =
      Line.last({options::OPT_mcpu_EQ, options::OPT_march_EQ});
  if (CPU && Request.Leader->isDeviceOnly() && !Request.Targets.empty() &&
      CPU->Value != Request.Targets.front().name())
    return createStringError(CPU->Words.back() + " contradicts the target " +
                             Request.Targets.front().name() + "; remove it");
  return Error::success();
}

/// Holds the targets to what this LLVM and, if it is to run, ptxas can build.
Error StepBuilder::fitTargets() {
  if (Kind == InputKind::Host)
    return Error::success();
  Toolchain Tools = Context.toolchain();
  const Arch &ClangsDefault = *findArch("sm_52");
  if (Result.Targets.empty() && Result.IsCUDA && !Line.HasClangTargets &&
      !Line.has(options::OPT_config, options::OPT_Xarch__,
                options::OPT_Xarch_device, options::OPT_offload_EQ) &&
      !Tools.builds(ClangsDefault) && !Tools.nvidiaArchs().empty()) {
    // As in nvcc: the oldest, with PTX so that newer GPUs can run it.
    Result.Targets.add({Tools.nvidiaArchs().front(), {}, {}, true, false});
    add({"--cuda-include-ptx=all"});
  }
  bool StopsAtPTX = (Request.Leader->isDeviceOnly() || wantsDeviceOnly(Line)) &&
                    Line.has(options::OPT_S, options::OPT_emit_llvm);
  if (StopsAtPTX || stopsBeforeIR(Line) ||
      Line.has(options::OPT_offload_host_only, options::OPT_ptxas_path_EQ,
               options::OPT_no_cuda_version_check))
    Tools.CUDA = 0;
  return Tools
      .fit(Result.Targets,
           [&](const Twine &Message) { warn(Context, Message); })
      .moveInto(Result.Targets);
}

Error StepBuilder::chooseHeaders() {
  Result.Freestanding = Line.Own.Freestanding;
  if (Result.Freestanding || Kind == InputKind::Host || Context.SDK.has(V) ||
      Line.HasClangTargets)
    return Error::success();

  const ClangArg *Path = byVendor(
      V, Line.last({options::OPT_cuda_path_EQ}),
      Line.last({options::OPT_rocm_path_EQ, options::OPT_hip_path_EQ}));
  std::string Missing = "no " + traitsOf(V).Language.str() + " installation " +
                        (Path ? "is in " + quote(Path->Value) : "was found");
  if (Request.Leader->isDeviceOnly() || wantsDeviceOnly(Line)) {
    Result.Freestanding = !Line.has(options::OPT_rocm_device_lib_path_EQ,
                                    compat::NoGPULibraries) ||
                          (Kind == InputKind::Offload && !userHandlesHeaders());
    if (Result.Freestanding && Path)
      warn(Context, Missing + "; compiling as with --subarch-freestanding");
  } else if (Kind == InputKind::Offload && !userHandlesHeaders()) {
    return createStringError(Missing + "; name one with " +
                             traitsOf(V).ToolkitFlag +
                             ", or use --subarch-freestanding");
  }
  return Error::success();
}

void StepBuilder::addDeviceTarget() {
  if (Request.Targets.empty())
    return;
  const Target &T = Result.Targets.front();
  add({"--target=" + T.triple().str(),
       traitsOf(V).ProcessorFlag.str() +
           nameForClang(T, Result.Targets, Context.toolchain())});
  Result.Retarget = Kind == InputKind::DeviceIR;
  // IR has had its libraries linked, or will have.
  if (byVendor(V, false, Result.Freestanding || Result.Retarget))
    add({"-nogpulib"});
}

void StepBuilder::addOffloadHeaders() {
  const std::string Bundled = Context.Tree.freestandingDir();
  if (Result.Freestanding) {
    add({"-nogpuinc", "-nogpulib"});
    if (Kind != InputKind::Offload || userHandlesHeaders())
      return;
    Result.ImplicitHeader = Bundled + "/subarch_gpu.h";
    add({"-isystem", Bundled, "-include", Result.ImplicitHeader});
    // The header declares only the launch interface of CUDA 9.2 and later.
    if (Result.IsCUDA)
      add({"-Xclang", "-target-sdk-version=12.0"});
    return;
  }
  if (Kind != InputKind::Offload || userHandlesHeaders())
    return;

  switch (V) {
  case Vendor::AMD:
    // CUDA source expects its built-in variables without an #include.
    if (any_of(Request.Inputs, [](const Input &In) {
          return In.Kind == InputKind::Offload && !types::isHIP(In.Arg->Type);
        }))
      add({"-include",
           Result.ImplicitHeader = Bundled + "/as-hip/cuda_runtime.h",
           "-idirafter", Bundled + "/as-hip"});
    return;
  case Vendor::NVIDIA:
    if (Context.SDK.CUDAVersion < CUDA13)
      return;
    // As nvcc does, so that <thrust/...> and <cub/...> are found.
    if (std::string CCCL = Context.SDK.CUDA + "/include/cccl";
        sys::fs::is_directory(CCCL))
      add({"-idirafter", CCCL});
    if (Context.SDK.CUDAVersion > CUDA13)
      add({"-I" + Bundled + "/cuda13.1"});
    if (!compat::KnowsCUDA13)
      add({"-idirafter", Bundled + "/cuda13"});
  }
}

void StepBuilder::addInput(const Input &In) {
  types::ID Type = In.Arg->TypeIsExplicit ? In.Arg->Type : types::TY_Nothing;
  bool IsSource = types::getPreprocessedType(In.Arg->Type) != types::TY_INVALID;
  if (In.Kind == InputKind::Offload && IsSource && !Request.Targets.empty())
    Type = byVendor(V, types::TY_CUDA, types::TY_HIP);
  if (Type != Language)
    add({"-x", Type == types::TY_Nothing ? "none" : types::getTypeName(Type)});
  Language = Type;
  append_range(Result.Words, In.Arg->Words);
}

void StepBuilder::addUserArguments() {
  bool SetsTarget = Request.Leader->isDeviceOnly() && !Request.Targets.empty();
  for (const ClangArg &A : Line.Arguments) {
    if (A.is(options::OPT_INPUT)) {
      for (const Input &In : Request.Inputs)
        if (In.Arg == &A)
          addInput(In);
      continue;
    }
    bool IsReplaced =
        (A.is(options::OPT_x) &&
         types::lookupTypeForTypeSpecifier(A.Value.c_str())) ||
        (namesTargets(A) && !Request.Targets.empty()) ||
        (Line.HasOwnTargets && (A.is(options::OPT_cuda_include_ptx_EQ) ||
                                A.is(options::OPT_no_cuda_include_ptx_EQ))) ||
        (A.is(options::OPT_o) && !Request.Output.empty()) ||

        (A.is(options::OPT_offload_device_only) && SetsTarget);
    if (!Request.Tag.empty() &&
        (A.is(options::OPT_MF) || A.is(options::OPT_MJ)))
      add({A.Option.getPrefixedName().str(), withTag(A.Value, Request.Tag)});
    else if (!IsReplaced)
      append_range(Result.Words, A.Words);
  }
  if (!Request.Output.empty())
    add({"-o", Request.Output});
}

/// As nvcc and hipcc do. The user's own libraries come first and win.
void StepBuilder::addRuntime() {
  if (Result.Freestanding || !Context.SDK.has(V) ||
      (Kind == InputKind::Host && Request.Targets.empty()) ||
      Line.has(options::OPT_nostdlib, options::OPT_nodefaultlibs,
               options::OPT_r, options::OPT_emit_static_lib))
    return;
  switch (V) {
  case Vendor::NVIDIA:
    return addCUDARuntime();
  case Vendor::AMD:
    // Clang then names the folder itself, after the system's.
    if (Line.has(options::OPT_hip_link))
      return;
    if (Kind == InputKind::Host)
      add({"--hip-link"});
    add({"-L" + Context.SDK.HIP + "/lib"});
  }
}

void StepBuilder::addCUDARuntime() {
  for (StringRef Name : {"/lib64", "/lib"})
    if (std::string Path = Context.SDK.CUDA + Name.str();
        sys::fs::is_directory(Path)) {
      add({"-L" + Path});
      break;
    }
  if (none_of(Line.Arguments, [](const ClangArg &A) {
        if (A.is(options::OPT_INPUT))
          return sys::path::filename(A.Value).starts_with("libcudart");
        return StringRef(A.Value).contains("cudart") &&
               (A.is(options::OPT_l) || A.is(options::OPT_Wl_COMMA));
      }))
    add({"-lcudart_static", "-ldl", "-lrt", "-lpthread"});
}

Expected<Step> StepBuilder::build() {
  if (Error E = checkTargets())
    return E;
  if (Error E = chooseHeaders())
    return E;

  // These come first, so that the user's flags override them.
  add({"--start-no-unused-arguments"});
  if (Error E = fitTargets())
    return E;
  if (Context.SDK.CUDAVersion <= NewestTestedCUDA)
    add({"-Wno-unknown-cuda-version"});
  if (!Line.has(options::OPT_mcode_object_version_EQ) &&
      any_of(Request.Targets,
             [](const Target &T) { return T.Processor->isGeneric(); }))
    add({"-mcode-object-version=6"});
  if (compat::HasOffloadJobs && Line.Own.Jobs > 1)
    add({"--offload-jobs=" + utostr(Line.Own.Jobs)});
  if (Request.Leader->isDeviceOnly())
    addDeviceTarget();
  else if (Kind != InputKind::Host)
    addOffloadHeaders();
  if (!Request.Leader->isDeviceOnly())
    for (const Target &T : Result.Targets)
      add({"--offload-arch=" +
           nameForClang(T, Result.Targets, Context.toolchain())});
  // nvcc optimizes device code unasked, and its flags come from such builds.
  if (Result.IsCUDA && !Line.NVCC.empty() && !Line.has(options::OPT_O_Group))
    add({"-Xarch_device", "-O3"});
  // The PTX that is not wanted is taken out of the job later.
  if (Line.HasOwnTargets && Result.IsCUDA)
    add({"--cuda-include-ptx=all"});
  add({"--end-no-unused-arguments"});

  addUserArguments();
  if (Line.Own.ProfileGenerate && isLinking(Line) &&
      !Request.Leader->isDeviceOnly())
    add({"-Xlinker", Context.Tree.recorder()});
  bool IsOpenMP = Kind == InputKind::OpenMP ||
                  (Kind == InputKind::Host &&
                   (Request.Targets.isMixed() || usesOpenMP(Line)));
  if (isLinking(Line) && !Request.Leader->isDeviceOnly() && !IsOpenMP)
    addRuntime();
  return std::move(Result);
}

Expected<Step> subarch::buildStep(const DriverContext &Context,
                                  const StepRequest &Request) {
  return StepBuilder(Context, Request).build();
}
