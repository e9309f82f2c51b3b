//===- NVCCReading.cpp - An nvcc command, for clang -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "NVCCReading.h"
#include "Backend/Clang/CUDAJobs.h"
#include "Backend/Clang/ClangSession.h"
#include "Backend/NVCC/HostView.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

static Error findToolkit(std::string Named, DriverContext &Context) {
  for (const char *Variable : {"CUDAToolkit_ROOT", "CUDA_HOME", "CUDA_PATH"})
    if (Named.empty())
      Named = sys::Process::GetEnv(Variable).value_or("");
  if (!Named.empty())
    if (Error E =
            parseForClang({"--cuda-path=" + Named}).moveInto(Context.Line))
      return E;
  Context.SDK = findToolkits(Context);
  if (Context.SDK.has(Vendor::NVIDIA))
    return Error::success();
  return createStringError(
      Named.empty() ? "no CUDA installation was found; name one with CUDA_HOME"
                    : "no CUDA installation is in " + quote(Named));
}

static Error addVersionMacros(Reading &R) {
  std::string Tool = R.Toolkit + "/bin/ptxas";
  Expected<std::string> Text = outputOf({Tool, "--version"});
  if (!Text)
    return Text.takeError();
  SmallVector<StringRef> Parts;
  if (!Regex(", V([0-9]+)\\.([0-9]+)\\.0*([0-9]+)").match(*Text, &Parts))
    return createStringError(quote(Tool) +
                             " does not tell its release; reinstall CUDA");
  for (auto [Name, Value] : {std::pair{"CUDACC_VER_MAJOR", Parts[1]},
                             {"CUDACC_VER_MINOR", Parts[2]},
                             {"CUDACC_VER_BUILD", Parts[3]},
                             {"CUDA_API_VER_MAJOR", Parts[1]},
                             {"CUDA_API_VER_MINOR", Parts[2]}})
    R.Flags.push_back(("-D__" + Twine(Name) + "__=" + Value).str());
  return Error::success();
}

static Error readTargets(const Arguments &Args, const Toolchain &Tools,
                         Reading &R) {
  auto Quiet = [](const Twine &) {};
  Words Flags;
  R.UsesLTO = Args.has(Opt::DLTO, Opt::LTO);
  for (const nvcc::Argument &A : Args.Options) {
    if (!is_contained({Opt::Arch, Opt::Code, Opt::Gencode}, A.ID))
      continue;
    std::string Value = join(split(A.Value, "lto_"), "sm_");
    R.UsesLTO |= Value != A.Value;
    Flags.push_back(infoOf(A.ID).Short.str() + "=" + Value);
    // With no GPU, nvcc takes its default.
    if (A.ID == Opt::Code ||
        !errorToBool(resolveTargets({Flags.back()}, Tools, Quiet).takeError()))
      continue;
    Flags.pop_back();
    if (Value != "native")
      R.UnknownTargets.push_back(Value);
  }
  append_range(Flags, Args.Ours.OwnTargets);
  if (all_of(Flags,
             [](StringRef Word) { return Word.ltrim('-').starts_with("no-"); }))
    Flags.insert(Flags.begin(),
                 Tools.CUDA >= CUDA13 ? "-arch=sm_75" : "-arch=sm_52");
  R.IsRelocatable =
      Args.isOn(Opt::RDC, R.UsesLTO || Args.has(Opt::DeviceC, Opt::EWP));
  return resolveTargets(Flags, Tools, Quiet).moveInto(R.Targets);
}

/// Those that may change what the source means.
static void addHostFlags(const Arguments &Args, Words &To) {
  std::optional<CommandLine> Line =
      expectedToOptional(parseForClang(Args.values(Opt::Xcompiler)));
  if (Line)
    for (const ClangArg &A : Line->Arguments)
      if (changesMeaning(A) || A.is(options::OPT_Preprocessor_Group) ||
          A.is(options::OPT_O_Group) ||
          is_contained({"-fopenmp", "-fPIC", "-fpic", "-pthread"},
                       A.Words.front()))
        append_range(To, A.Words);
}

Expected<Reading> Reading::of(const Arguments &Args, const Installation &Tree) {
  Reading R;
  DriverContext Context{"subarch", Installation::llvmBinDir() + "/clang++",
                        Tree};
  if (Error E = findToolkit(Args.Ours.Toolkit, Context))
    return E;
  R.Toolkit = canonicalPath(Context.SDK.CUDA);
  R.Flags = {"--cuda-path=" + R.Toolkit,
             "--no-offload-new-driver",
             "-isystem",
             Tree.freestandingDir() + "/nvcc",
             "-D__NVCC__",
             "-Qunused-arguments",
             "-Wno-everything"};
  // Clang's own header means the toolkit's cuda.h, and the project may have
  // one.
  append_range(
      R.Flags,
      Words{"-Xclang", "-remap-file", "-Xclang",
            formatv("{0}/lib/clang/{1}/include/cuda.h;{2}/include/cuda.h",
                    sys::path::parent_path(Installation::llvmBinDir()),
                    LLVM_VERSION_MAJOR, R.Toolkit)});
  if (Error E = addVersionMacros(R))
    return E;
  if (Error E = readTargets(Args, Context.toolchain(), R))
    return E;

  std::string Variable = sys::Process::GetEnv("NVCC_CCBIN").value_or("gcc");
  R.HostCompiler = Args.value(Opt::HostCompiler, Variable);
  if (sys::fs::is_directory(R.HostCompiler))
    R.HostCompiler += "/gcc";
  if (Error E = addHostSystem(R.HostCompiler, R.Flags))
    return createStringError("the host compiler does not work: " +
                             toString(std::move(E)));
  addHostFlags(Args, R.Flags);

  if (Args.has(Opt::Optimize))
    R.Flags.push_back("-O" + Args.value(Opt::Optimize).str());
  if (Args.has(Opt::Standard))
    R.Flags.push_back("-std=gnu" + Args.value(Opt::Standard).substr(1).str());
  if (Args.has(Opt::DeviceDebug))
    R.Flags.emplace_back("-D__CUDACC_DEBUG__");
  if (Args.value(Opt::DefaultStream) == "per-thread")
    R.Flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  if (R.IsRelocatable)
    append_range(R.Flags, Words{"-fgpu-rdc", "-D__CUDACC_RDC__"});
  if (StringRef Cap = Args.value(Opt::MaxRegisters).ltrim('0'); !Cap.empty())
    append_range(R.Flags, Words{"-Xcuda-ptxas", "-maxrregcount=" + Cap.str()});
  for (const nvcc::Argument &A : Args.Options)
    if (A.ID == Opt::Xptxas)
      append_range(R.Flags, Words{"-Xcuda-ptxas", A.Value});
    else if (infoOf(A.ID).How == Treatment::Source)
      append_range(R.Flags, infoOf(A.ID).clangWords(A.Value));
  return R;
}
