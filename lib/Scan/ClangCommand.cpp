//===- ClangCommand.cpp - A command of clang, hipcc or GCC ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Backend/Clang/ClangSession.h"
#include "Command/ClangFlags.h"
#include "Compiler.h"
#include "Support/ScratchFile.h"
#include "subarch/Model/SourceRecord.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::scan;
namespace types = clang::driver::types;

namespace {

class ClangCommand : public Compiler {
public:
  ClangCommand(const CompileCommand &Command, const Installation &Tree)
      : Command(Command),
        Context{"subarch", Installation::llvmBinDir() + "/clang++", Tree} {}

  Words forSubarch(const TargetList &Targets, PathMap Map) const override;
  Expected<Words> forImage(const Target &T, StringRef Output,
                           PathMap Map) const override;
  Expected<Words> forObject(StringRef Output) const override;

private:
  Error read() override;
  Words flags(PathMap Map, bool ForOwn) const;
  void findToolkit();

  const CompileCommand &Command;
  DriverContext Context;
  types::ID Type = types::TY_INVALID;
  Vendor Maker = Vendor::NVIDIA;
  /// Names the toolkit that the project's compiler finds by itself.
  Words Toolkit;
};

} // namespace

static bool isHIPCC(const CompileCommand &Command) {
  return sys::path::filename(Command.Program).contains("hipcc");
}

/// What hipcc would pass to clang, but for the language.
static void actAsHIPCC(SmallVectorImpl<const char *> &Given,
                       StringSaver &Saver) {
  erase_if(Given, [](StringRef Word) {
    return Word.starts_with("--hipcc") || Word.starts_with("-use-s");
  });
  bool NamesTargets = false;
  for (const char *&Word : Given) {
    for (auto [Its, Clangs] :
         {std::pair{"--amdgpu-target=", "--offload-arch="},
          {"--amdhsa-code-object-version=", "-mcode-object-version="},
          {"--genco", "--cuda-device-only"}})
      if (StringRef Rest = Word; Rest.consume_front(Its))
        Word = Saver.save(Clangs + Rest).begin();
    NamesTargets |= StringRef(Word).starts_with("--offload-arch=");
  }
  Given.insert(Given.begin(), "-O3");
  if (auto Named = sys::Process::GetEnv("HCC_AMDGPU_TARGET");
      Named && !NamesTargets)
    Given.push_back(Saver.save("--offload-arch=" + *Named).begin());
  cl::TokenizeGNUCommandLine(
      sys::Process::GetEnv("HIPCC_COMPILE_FLAGS_APPEND").value_or(""), Saver,
      Given);
}

/// The project's compiler may have targets that the table or this LLVM lacks.
static void dropUnknownTargets(SmallVectorImpl<const char *> &Given,
                               StringSaver &Saver, Words &Dropped) {
  for (const char *&Word : Given) {
    auto [Flag, List] = StringRef(Word).split('=');
    if (Flag != "--offload-arch" && Flag != "--cuda-gpu-arch")
      continue;
    SmallVector<StringRef> Names(split(List, ','));
    erase_if(Names, [&](StringRef Name) {
      const Arch *A = processorOf(Name);
      bool IsUnknown = (Name.starts_with("gfx") || Name.starts_with("sm_")) &&
                       (!A || A->FirstLLVM > compat::Release);
      if (IsUnknown)
        Dropped.push_back(Name.str());
      return IsUnknown;
    });
    Word = Names.empty() ? nullptr
                         : Saver.save(Flag + "=" + join(Names, ",")).begin();
  }
  erase(Given, nullptr);
}

static Expected<CommandLine> parse(const CompileCommand &Command,
                                   Words &UnknownTargets) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Given(
      drop_begin(argumentVector("", Command.Arguments)));
  if (Error E = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(Given))
    return E;
  if (isHIPCC(Command))
    actAsHIPCC(Given, Saver);
  erase_if(Given,
           [](StringRef Word) { return Word.starts_with("--subarch-report"); });
  dropUnknownTargets(Given, Saver, UnknownTargets);
  return CommandLine::parse(Given);
}

static types::ID typeOf(const CompileCommand &Command,
                        const CommandLine *Line) {
  if (Line)
    for (const ClangArg &A : Line->Arguments)
      if (A.is(options::OPT_INPUT) && A.TypeIsExplicit &&
          canonicalPath(A.Value) == Command.Source)
        return A.Type;
  StringRef Ending = sys::path::extension(Command.Source).substr(1);
  if (isHIPCC(Command) &&
      is_contained({"cpp", "cxx", "cc", "C", "cu", "cuh"}, Ending))
    return types::TY_HIP;
  return types::lookupTypeForExtension(Ending);
}

Language scan::languageForClang(const CompileCommand &Command) {
  Words Unknown;
  std::optional<CommandLine> Line = expectedToOptional(parse(Command, Unknown));
  types::ID Type = typeOf(Command, Line ? &*Line : nullptr);
  return types::isCuda(Type) || types::isHIP(Type)      ? Language::GPU
         : Type == types::TY_C || Type == types::TY_CXX ? Language::Host
                                                        : Language::Other;
}

/// A vendor's clang, and a script around one, know where their toolkit is.
void ClangCommand::findToolkit() {
  if (Context.Line.has(options::OPT_cuda_path_EQ, options::OPT_rocm_path_EQ,
                       options::OPT_hip_path_EQ) ||
      findProgram(Command).empty())
    return;
  ScratchFile Log;
  consumeError(runProgram({Command.Program, "-v", "-###", "-E", "-x",
                           types::getTypeName(Type), "/dev/null"},
                          {"", "", Log.path()})
                   .takeError());
  if (Toolkits Found = Toolkits::fromReport(Log.read()); Found.has(Maker))
    Toolkit = {(traitsOf(Maker).ToolkitFlag + "=" +
                byVendor(Maker, Found.CUDA, Found.HIP))
                   .str()};
}

Error ClangCommand::read() {
  Name = isHIPCC(Command) ? "hipcc" : "clang";
  CommandLine &Line = Context.Line;
  if (Error E = parse(Command, UnknownTargets).moveInto(Line))
    return E;
  // It is among the arguments now, and hipcc would read it again.
  unsetenv("HIPCC_COMPILE_FLAGS_APPEND");
  Type = typeOf(Command, &Line);
  if (!types::isCuda(Type) && !types::isHIP(Type))
    return Error::success();
  IsDeviceOnly = wantsDeviceOnly(Line);
  Context.SDK = findToolkits(Context);
  // So that the targets say which PTX is embedded.
  Line.HasOwnTargets |= !Line.HasClangTargets && Line.namesTargets();
  if (Error E = Line.resolveTargets({Context.toolchain()}))
    return E;
  Targets = Line.Targets;
  if (Targets.isMixed())
    return createStringError("its command builds for both vendors; give each a "
                             "command of its own");
  Maker = !Targets.empty()     ? Targets.front().vendor()
          : types::isHIP(Type) ? Vendor::AMD
                               : Vendor::NVIDIA;
  NamesTargets = !Targets.empty() && UnknownTargets.empty();
  if (Targets.empty())
    Targets.add({findArch(byVendor(Maker, "sm_75", "gfx906"))});
  // The link decides the registers, and only NVIDIA refuses a launch for them.
  if (byVendor(Maker, Line.has(options::OPT_foffload_lto_EQ), false))
    WhyNoFigures = LeavesCodeToLink;
  IsRelocatable = Line.has(options::OPT_fgpu_rdc);
  findToolkit();
  return Error::success();
}

Words ClangCommand::flags(PathMap Map, bool ForOwn) const {
  std::vector<ClangArg> Kept = Context.Line.Arguments;
  erase_if(Kept, [&](const ClangArg &A) {
    return namesTargets(A) || A.is(options::OPT_offload_device_only) ||
           A.is(options::OPT_offload_host_only) ||
           A.is(options::OPT_foffload_lto_EQ) ||
           (!ForOwn &&
            (A.is(options::OPT_UNKNOWN) || A.is(options::OPT_mllvm) ||
             A.is(options::OPT_fplugin_EQ)));
  });
  Words Flags = quietFlags(Kept, Map);
  append_range(
      Flags, Words{"-w", "-x", types::getTypeName(Type), Map(Command.Source)});
  return Flags;
}

Words ClangCommand::forSubarch(const TargetList &For, PathMap Map) const {
  Words Result = Toolkit;
  append_range(Result, Context.Line.OwnWords);
  for (const Target &T : For)
    Result.push_back("--target-subarchs=" + T.name());
  append_range(Result, flags(Map, /*ForOwn=*/false));
  return Result;
}

Expected<Words> ClangCommand::forImage(const Target &T, StringRef Output,
                                       PathMap Map) const {
  Words Result = {Command.Program};
  append_range(Result, flags(Map, /*ForOwn=*/true));
  append_range(Result, Words{"--offload-arch=" + T.name(), "--cuda-device-only",
                             "-c", "-o", Output.str()});
  append_range(Result, byVendor(Maker, Words{"-Xcuda-ptxas", "-v"},
                                Words{"--no-gpu-bundle-output", "-fno-gpu-rdc",
                                      "-fhip-emit-relocatable"}));
  return Result;
}

Expected<Words> ClangCommand::forObject(StringRef Output) const {
  Words Result = {Command.Program};
  append_range(Result, flags(samePath, /*ForOwn=*/true));
  append_range(Result, Words{"-O0", "-g0", "-fno-lto", "-MD", "-MF",
                             (Output + ".d").str(), "-c", "-o", Output.str()});
  return Result;
}

std::unique_ptr<Compiler>
scan::createClangCommand(const CompileCommand &Command,
                         const Installation &Tree) {
  return std::make_unique<ClangCommand>(Command, Tree);
}
