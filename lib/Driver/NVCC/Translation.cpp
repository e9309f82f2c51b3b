//===- Translation.cpp - Clang's words for nvcc's options -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Translation.h"
#include "Backend/Clang/ClangSession.h"
#include "Backend/Clang/Macros.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

static void add(Words &To, std::initializer_list<std::string> More) {
  append_range(To, More);
}

static void addEach(Words &To, StringRef Prefix, ArrayRef<std::string> More) {
  for (const std::string &Word : More)
    add(To, {Prefix.str(), Word});
}

namespace {
enum class Reach {
  /// It may change what the source means, so the two sides must agree.
  BothSides,
  Host,
  /// It would change the kind of object, or only tunes GCC.
  Nowhere,
};
} // namespace

static Reach reachOf(const opt::Arg &A, StringRef Word) {
  const opt::Option &O = A.getOption();
  if (O.matches(options::OPT_UNKNOWN))
    return Word.starts_with("-f") || Word.starts_with("-m") ? Reach::Nowhere
                                                            : Reach::BothSides;
  // Other linkers cannot read LLVM's bitcode.
  if (Word.starts_with("-flto"))
    return Reach::Nowhere;
  if (O.matches(options::OPT_O_Group) ||
      O.matches(options::OPT_DebugInfo_Group))
    return Reach::Host;
  static const StringRef Topics[] = {"approx-func",
                                     "associative-math",
                                     "builtin",
                                     "cf-protection",
                                     "coverage",
                                     "cx-",
                                     "denormal-",
                                     "fast-math",
                                     "finite-math",
                                     "fp-",
                                     "honor-",
                                     "inline",
                                     "instrument-",
                                     "math-errno",
                                     "omit-frame",
                                     "openmp-simd",
                                     "profile-",
                                     "reciprocal-",
                                     "rounding-math",
                                     "sanitize",
                                     "signed-zeros",
                                     "stack-",
                                     "strict-aliasing",
                                     "test-coverage",
                                     "trap",
                                     "tree-vectorize",
                                     "unroll-",
                                     "unsafe-math-opt",
                                     "vectorize"};
  if (Word == "-pg" || Word == "--coverage")
    return Reach::Host;
  if (!Word.consume_front("-fno-") && !Word.consume_front("-f"))
    return Reach::BothSides;
  return any_of(Topics,
                [&](StringRef Topic) { return Word.starts_with(Topic); })
             ? Reach::Host
             : Reach::BothSides;
}

static void
visitHostFlags(const Build &B,
               function_ref<void(Reach, ArrayRef<std::string>)> Visit) {
  // nvcc puts its own -O and -g last, so they win.
  Words Given = B.Args.values(Opt::Xcompiler);
  if (B.Args.has(Opt::Optimize))
    Given.push_back("-O" + B.Args.value(Opt::Optimize).str());
  for (Opt ID : {Opt::Debug, Opt::Profile})
    if (B.Args.has(ID))
      Given.push_back(infoOf(ID).Short.str());

  std::vector<const char *> Argv = argumentVector("", Given);
  opt::InputArgList List(Argv.data() + 1, Argv.data() + Argv.size());
  for (unsigned Index = 0; Index < Given.size();) {
    unsigned First = Index;
    std::unique_ptr<opt::Arg> A = compat::getDriverOptTable().ParseOneArg(
        List, Index, opt::Visibility(options::ClangOption));
    Index = std::clamp<unsigned>(Index, First + 1, Given.size());
    Visit(A && Index == First + 1 ? reachOf(*A, Given[First])
                                  : Reach::BothSides,
          ArrayRef(Given).slice(First, Index - First));
  }
}

static void addHostFlags(Words &To, const Build &B, bool HasDeviceSide) {
  append_range(To, B.HostLibrary);
  // A build gives one list of flags to compiles and links, and has GCC's
  // warnings in mind.
  add(To, {"-Qunused-arguments", "-Wno-unknown-warning-option",
           "-Wno-ignored-optimization-argument"});
  visitHostFlags(B, [&](Reach Where, ArrayRef<std::string> Flag) {
    if (Where == Reach::Host && HasDeviceSide)
      addEach(To, "-Xarch_host", Flag);
    else if (Where != Reach::Nowhere)
      append_range(To, Flag);
  });
}

Words nvcc::hostFlags(const Build &B) {
  Words Flags;
  addHostFlags(Flags, B, /*HasDeviceSide=*/false);
  return Flags;
}

void nvcc::warnOfDroppedFlags(const Build &B) {
  visitHostFlags(B, [&](Reach Where, ArrayRef<std::string> Flag) {
    if (Where == Reach::Nowhere)
      B.warn("ignoring the host compiler's " + quote(Flag.front()) +
             ", since clang compiles the host's code");
  });
}

static bool isDebugBuild(const Arguments &Args) {
  return Args.has(Opt::DeviceDebug) && !Args.has(Opt::DeviceOptimize);
}

static bool fuses(const Arguments &Args) {
  return Args.isOn(Opt::FMAD, !isDebugBuild(Args));
}

static bool makesErrors(const Arguments &Args, StringRef Kind) {
  return is_contained(Args.values(Opt::Werror), Kind);
}

Words nvcc::ptxasFlags(const Build &B) {
  const Arguments &Args = B.Args;
  Words Flags;
  if (StringRef Cap = Args.value(Opt::MaxRegisters).ltrim('0'); !Cap.empty())
    Flags.push_back("-maxrregcount=" + Cap.str());
  if (!fuses(Args))
    Flags.emplace_back("--fmad=false");
  if (Args.has(Opt::ResourceUsage))
    Flags.emplace_back("-v");
  if (Args.has(Opt::NoWarnings))
    Flags.emplace_back("-w");
  else if (makesErrors(Args, "all-warnings"))
    Flags.emplace_back("--warning-as-error");
  append_range(Flags, Args.values(Opt::Xptxas));
  return Flags;
}

Words nvcc::fatbinaryFlags(const Build &B) {
  Words Flags;
  if (B.Args.has(Opt::NoCompress))
    Flags.emplace_back("-compress=false");
  if (B.Args.has(Opt::CompressMode))
    Flags.push_back("--compress-mode=" + B.Args.value(Opt::CompressMode).str());
  append_range(Flags, B.Args.values(Opt::Xfatbin));
  return Flags;
}

Words nvcc::libraryFolders(const Build &B) {
  std::string Folder = B.CUDA.Root + "/lib64";
  if (!sys::fs::is_directory(Folder))
    Folder = B.CUDA.Root + "/lib";
  return {"-L" + Folder + "/stubs", "-L" + Folder};
}

Words nvcc::targetFlags(const TargetList &Targets) {
  Words Flags;
  for (const Target &T : Targets) {
    std::string Source = "compute_" + T.source().Name.substr(3).str();
    if (T.Code)
      Flags.push_back("-gencode=arch=" + Source + ",code=" + T.cpu().str());
    if (T.PTX)
      Flags.push_back("-gencode=arch=" + T.ptxName() + ",code=" + T.ptxName());
  }
  return Flags;
}

/// The macros here are for nvcc/__clang_cuda_runtime_wrapper.h.
static void addFloatingPoint(Words &To, const Arguments &Args) {
  bool IsFast = Args.has(Opt::FastMath);
  if (IsFast)
    add(To, {"-D__SUBARCH_FAST_MATH__"});
  if (Args.isOn(Opt::FTZ, IsFast))
    add(To, {"-fgpu-flush-denormals-to-zero"});
  if (!Args.isOn(Opt::PreciseDivision, !IsFast))
    add(To,
        {"-mllvm", IsFast ? "-nvptx-prec-divf32=0" : "-nvptx-prec-divf32=1"});
  if (Args.isOn(Opt::PreciseRoot, !IsFast)) {
    add(To, {"-D__SUBARCH_PRECISE_SQRT__"});
    if (compat::CanSetNVVMReflect)
      add(To, {"-mllvm", "-nvvm-reflect-add=__CUDA_PREC_SQRT=1"});
  }
  if (!fuses(Args))
    add(To, {"-Xarch_device", "-ffp-contract=off"});
}

static void addDeviceFlags(Words &To, const Build &B) {
  const Arguments &Args = B.Args;
  // Only the old offload driver writes objects that nvlink reads.
  add(To, {"--cuda-path=" + B.CUDA.Root, "--no-offload-new-driver", "-isystem",
           B.Context.Tree.freestandingDir() + "/nvcc"});
  // nvcc draws no conclusion from types or from a missing return, and device
  // code relies on that.
  addEach(To, "-Xarch_device",
          {isDebugBuild(Args) ? "-O0" : "-O3", "-fno-strict-aliasing",
           "-fno-strict-return"});
  if (isDebugBuild(Args))
    add(To, {"-Xarch_device", "-g"});
  else if (Args.has(Opt::LineInfo, Opt::DeviceDebug))
    add(To, {"-Xarch_device", "-gline-tables-only"});
  if (Args.has(Opt::DeviceDebug))
    add(To, {"-D__CUDACC_DEBUG__"});
  // Clang's driver passes this on only for HIP.
  if (Args.value(Opt::DefaultStream) == "per-thread")
    add(To, {"-Xclang", "-fgpu-default-stream=per-thread"});
  if (B.IsRelocatable)
    add(To, {"-fgpu-rdc", "-D__CUDACC_RDC__"});
  addFloatingPoint(To, Args);
  addEach(To, "-Xcuda-ptxas", ptxasFlags(B));
  addEach(To, "-Xcuda-fatbinary", fatbinaryFlags(B));

  if (unsigned Jobs = 0; to_integer(Args.value(Opt::Threads), Jobs, 10))
    add(To,
        {"--offload-jobs=" +
         utostr(Jobs ? Jobs : hardware_concurrency().compute_thread_count())});
  if (!Args.isOn(Opt::StaticStubs, true))
    add(To, {"--subarch-shared-templates"});
  else if (Args.isOn(Opt::StaticStubs, false))
    add(To, {"--subarch-private-templates"});
  append_range(To, Args.Own);
}

/// nvcc and GCC take such code, most of it without a word.
static constexpr StringLiteral Leniencies[] = {
    "c++11-narrowing",
    "deprecated-literal-operator",
    "implicit-const-int-float-conversion",
    "missing-template-arg-list-after-template-kw",
    "pass-failed",
    "register",
    "reserved-user-defined-literal",
    "unknown-cuda-version",
    "vla-cxx-extension"};

Words nvcc::compileCommand(const Build &B, FileKind Kind) {
  const Arguments &Args = B.Args;
  bool IsCUDA = Kind == FileKind::CUDA;
  Words Command = {B.Driver};
  for (auto [Name, Value] : {std::pair{"CUDACC_VER_MAJOR", B.CUDA.Major},
                             {"CUDACC_VER_MINOR", B.CUDA.Minor},
                             {"CUDACC_VER_BUILD", B.CUDA.Patch},
                             {"CUDA_API_VER_MAJOR", B.CUDA.Major},
                             {"CUDA_API_VER_MINOR", B.CUDA.Minor}})
    add(Command, {("-D__" + Twine(Name) + "__=" + Twine(Value)).str()});
  add(Command, {"-D__NVCC__"});
  if (Args.value(Opt::DefaultStream) == "per-thread")
    add(Command, {"-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"});
  if (Args.has(Opt::Standard) && Kind != FileKind::C)
    add(Command, {"-std=" + Args.value(Opt::Standard).str()});

  if (makesErrors(Args, "all-warnings"))
    add(Command, {"-Werror"});
  for (StringRef Warning : {"reorder", "deprecated-declarations"})
    if (makesErrors(Args, Warning))
      add(Command, {"-Werror=" + Warning.str()});
  for (StringRef Warning : Leniencies)
    add(Command, {"-Wno-" + Warning.str()});

  if (IsCUDA)
    addDeviceFlags(Command, B);
  addHostFlags(Command, B, IsCUDA);
  append_range(Command, B.OpenMP.CompileFlags);
  // -Wall would turn this on again, for pragmas such as nv_diag_suppress.
  if (IsCUDA)
    add(Command, {"-Wno-unknown-pragmas"});
  for (const Argument &A : Args.Options)
    if (const OptionInfo &Info = infoOf(A.ID);
        Info.How == Treatment::ForSources ||
        (Info.How == Treatment::ForCUDA && IsCUDA))
      append_range(Command, Info.clangWords(A.Value));
  if (!IsCUDA) {
    add(Command, {architectureListFlag(B.Targets)});
    addEach(Command, "-isystem",
            {B.CUDA.Root + "/include", B.CUDA.Root + "/include/cccl"});
  }
  return Command;
}
