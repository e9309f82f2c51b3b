//===- Build.cpp - What a command in nvcc's style asks for ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Build.h"
#include "Backend/Clang/CUDAJobs.h"
#include "Backend/Clang/ClangSession.h"
#include "OpenMP.h"
#include "Runner.h"
#include "subarch/Report/Report.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

void Build::warn(const Twine &Message) const {
  if (!Args.has(Opt::NoWarnings))
    subarch::warn(Context, Message);
}

Error nvcc::findToolkit(Build &B) {
  std::string Named = B.Args.Toolkit, By = "--cuda-path";
  for (const char *Variable : {"CUDAToolkit_ROOT", "CUDA_HOME", "CUDA_PATH"})
    if (Named.empty()) {
      Named = sys::Process::GetEnv(Variable).value_or("");
      By = Variable;
    }
  if (!Named.empty())
    if (Error E =
            parseForClang({"--cuda-path=" + Named}).moveInto(B.Context.Line))
      return E;
  B.Context.SDK = findToolkits(B.Context);
  if (!B.Context.SDK.has(Vendor::NVIDIA))
    return createStringError(
        Named.empty() ? "no CUDA installation was found; name one with "
                        "--cuda-path or CUDA_HOME"
                      : "no CUDA installation is in " + quote(Named) +
                            ", which " + By + " names");
  SmallString<128> Root(B.Context.SDK.CUDA);
  if (std::error_code EC = sys::fs::make_absolute(Root))
    return createFileError(Root, EC);
  B.CUDA.Root = Root.str();

  Expected<std::string> Text = outputOf({B.CUDA.tool("ptxas"), "--version"});
  if (!Text)
    return Text.takeError();
  SmallVector<StringRef> Parts;
  if (!Regex("Cuda compilation tools, release [0-9.]+, "
             "V([0-9]+)\\.([0-9]+)\\.([0-9]+).*")
           .match(*Text, &Parts))
    return createStringError(quote(B.CUDA.tool("ptxas")) +
                             " does not tell its release; reinstall CUDA");
  B.CUDA.Release = Parts[0];
  to_integer(Parts[1], B.CUDA.Major);
  to_integer(Parts[2], B.CUDA.Minor);
  to_integer(Parts[3], B.CUDA.Patch, 10);
  return Error::success();
}

static Phase lastPhase(const Arguments &Args) {
  const std::pair<bool, Phase> Asked[] = {
      {Args.has(Opt::M, Opt::MM), Phase::Dependencies},
      {Args.has(Opt::Preprocess), Phase::Preprocess},
      {Args.has(Opt::PTX), Phase::PTX},
      {Args.has(Opt::Cubin) && !Args.has(Opt::DeviceLink), Phase::Cubin},
      {Args.has(Opt::Fatbin) && !Args.has(Opt::DeviceLink), Phase::Fatbin},
      {Args.has(Opt::Compile, Opt::DeviceC, Opt::DeviceW), Phase::Compile},
      {Args.has(Opt::Library), Phase::Library},
      {Args.has(Opt::DeviceLink), Phase::DeviceLink}};
  for (auto [IsAsked, P] : Asked)
    if (IsAsked)
      return P;
  return Phase::Link;
}

static Expected<File> classify(StringRef Path, StringRef Language) {
  StringRef Ending = sys::path::extension(Path);
  if (is_contained({".o", ".obj", ".a", ".lib", ".so"}, Ending) ||
      sys::path::filename(Path).contains(".so."))
    return File{Path.str(), FileKind::Object};
  if (is_contained({".cubin", ".fatbin"}, Ending))
    return File{Path.str(), FileKind::DeviceImage};
  StringRef Name = Language.empty() ? Ending.substr(1) : Language;
  if (is_contained({"c++", "cc", "cpp", "cxx", "C"}, Name))
    return File{Path.str(), FileKind::CXX};
  if (auto Kind = StringSwitch<std::optional<FileKind>>(Name)
                      .Case("cu", FileKind::CUDA)
                      .Case("c", FileKind::C)
                      .Case("ptx", FileKind::PTX)
                      .Default(std::nullopt))
    return File{Path.str(), *Kind};
  return createStringError("cannot tell the language of " + quote(Path) +
                           "; give it with -x cu, -x c++ or -x c");
}

static Error checkUse(const File &F, Phase Last) {
  auto Refuse = [&](const Twine &Why) {
    return createStringError(quote(F.Path) + " " + Why);
  };
  bool WritesDeviceCode = Last >= Phase::PTX && Last <= Phase::Fatbin;
  switch (F.Kind) {
  case FileKind::CUDA:
    break;
  case FileKind::C:
  case FileKind::CXX:
    if (WritesDeviceCode)
      return Refuse("is not CUDA and has no device code; add -x cu");
    break;
  case FileKind::PTX:
    if (Last != Phase::Cubin)
      return Refuse("is PTX, which only -cubin takes");
    break;
  case FileKind::DeviceImage:
    if (Last < Phase::DeviceLink)
      return Refuse("is finished device code, which only a link takes");
    break;
  case FileKind::Object:
    break;
  }
  return Error::success();
}

static Error readInputs(Build &B) {
  for (StringRef Path : B.Args.Inputs) {
    Expected<File> F = classify(Path, B.Args.value(Opt::Language));
    if (!F)
      return F.takeError();
    if (Error E = checkUse(*F, B.Last))
      return E;
    if (F->Kind == FileKind::Object && B.Last <= Phase::Compile)
      B.warn(quote(Path) + " is not used, since nothing is linked");
    else
      B.Inputs.push_back(std::move(*F));
  }
  // A device link may find all its code in libraries.
  if (B.Inputs.empty() &&
      (B.Last < Phase::DeviceLink || !B.Args.has(Opt::LinkLibrary)))
    return createStringError("no input files");
  if (B.Inputs.size() > 1 && B.Last <= Phase::Compile &&
      B.Args.has(Opt::Output))
    return createStringError(
        "-o names one output, but each of the inputs has its own; use -odir");
  size_t Sources = count_if(B.Inputs, std::mem_fn(&File::isSource));
  if (Sources > 1 && B.Args.has(Opt::MF))
    return createStringError(
        "-MF names one file, but each of the sources has its own");
  return Error::success();
}

static Error readTargets(Build &B) {
  Toolchain Tools = B.Context.toolchain();
  auto Warn = [&](const Twine &Message) { B.warn(Message); };
  std::string Default = Tools.CUDA >= CUDA13 ? "sm_75" : "sm_52";
  bool WantsLTO = B.Args.has(Opt::DLTO, Opt::LTO);
  Words Flags;
  for (const Argument &A : B.Args.Options) {
    if (!is_contained({Opt::Arch, Opt::Code, Opt::Gencode}, A.ID))
      continue;
    std::string Value = join(split(A.Value, "lto_"), "sm_");
    WantsLTO |= Value != A.Value;
    if (A.ID == Opt::Arch && Value == "native") {
      NVCCFlags Probe;
      Probe.add("-arch", Value);
      if (errorToBool(Probe.resolve(Tools, Warn).takeError())) {
        Warn("-arch=native finds no GPU to build for; as in nvcc, the "
             "default, " +
             Default + ", is used");
        Value = Default;
      }
    }
    Flags.push_back(infoOf(A.ID).Short.str() + "=" + Value);
  }
  append_range(Flags, B.Args.OwnTargets);
  Expected<CommandLine> Line = parseForClang(Flags);
  if (Line && none_of(Line->TargetFlags, [](const auto &F) {
        return F.Action != CommandLine::TargetFlag::Remove;
      })) {
    Flags.insert(Flags.begin(), "-arch=" + Default);
    Line = parseForClang(Flags);
  }
  if (!Line)
    return Line.takeError();
  Line->HasOwnTargets = true;
  if (Error E = Line->resolveTargets({Tools, Warn}))
    return E;
  if (Line->Targets.only(Vendor::NVIDIA).size() != Line->Targets.size())
    return createStringError(
        "subarch-nvcc builds only for NVIDIA's GPUs; use subarch-clang++");
  if (Error E = Tools.fit(Line->Targets, Warn).moveInto(B.Targets))
    return E;

  if (WantsLTO &&
      any_of(B.Inputs, [](const File &F) { return F.Kind == FileKind::CUDA; }))
    Warn("only nvcc optimizes device code at link time; building relocatable "
         "code without that");
  if (B.Args.has(Opt::DeviceC) && !B.Args.isOn(Opt::RDC, true))
    return createStringError("-dc contradicts -rdc=false; remove one");
  if (B.Args.has(Opt::DeviceW) && B.Args.isOn(Opt::RDC, false))
    return createStringError("-dw contradicts -rdc=true; remove one");
  B.IsRelocatable =
      B.Args.isOn(Opt::RDC, WantsLTO || B.Args.has(Opt::DeviceC, Opt::EWP));
  return Error::success();
}

/// Clang compiles the host's code, with the C++ library of the named compiler.
std::string nvcc::hostCompiler(const Arguments &Args, StringRef Default) {
  std::string Variable =
      sys::Process::GetEnv("NVCC_CCBIN").value_or(Default.str());
  std::string Compiler = Args.value(Opt::HostCompiler, Variable).str();
  return sys::fs::is_directory(Compiler) ? Compiler + "/gcc" : Compiler;
}

static Error readHostCompiler(Build &B) {
  std::string Compiler = hostCompiler(B.Args, /*Default=*/"");
  if (Compiler.empty())
    return Error::success();
  Expected<std::string> Machine = outputOf({Compiler, "-dumpmachine"});
  if (!Machine)
    return createStringError("the host compiler does not work: " +
                             toString(Machine.takeError()));
  StringRef Name = StringRef(*Machine).trim();
  if (Triple(Name).getArch() != Triple(sys::getDefaultTargetTriple()).getArch())
    return createStringError(
        "the host compiler " + quote(Compiler) + " builds for " + quote(Name) +
        "; cross builds need subarch-clang++ and --target");
  Expected<std::string> Library =
      outputOf({Compiler, "-print-libgcc-file-name"});
  if (!Library)
    return Library.takeError();
  if (StringRef Folder = StringRef(*Library).trim();
      Folder.consume_back("/libgcc.a"))
    B.HostLibrary = {"--gcc-install-dir=" + Folder.str()};
  return Error::success();
}

Error nvcc::describeBuild(Build &B) {
  B.Last = lastPhase(B.Args);
  if (Error E = readInputs(B))
    return E;
  if (Error E = readTargets(B))
    return E;
  if (Error E = parseForClang(B.Args.Own).moveInto(B.Context.Line))
    return E;
  if (std::string Report = B.Context.Line.Own.Report.value_or("");
      !Report.empty() && !isReportFolder(Report) &&
      (count_if(B.Inputs,
                [](const File &F) { return F.Kind == FileKind::CUDA; }) > 1 ||
       B.Last == Phase::Fatbin))
    return createStringError(
        "each compile would overwrite the report of the last; compile one "
        "source with -c, name a folder as in --subarch-report=DIR/, or leave "
        "out the name to print it");
  if (Error E = findOpenMP(B))
    return E;
  return readHostCompiler(B);
}
