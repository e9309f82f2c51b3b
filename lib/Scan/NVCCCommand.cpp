//===- NVCCCommand.cpp - A command of nvcc --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Backend/Clang/ClangSession.h"
#include "Compiler.h"
#include "NVCCReading.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::scan;
using nvcc::Opt;

namespace {

class NVCCCommand : public Compiler {
public:
  NVCCCommand(const CompileCommand &Command, const Installation &Tree)
      : Command(Command), Tree(Tree) {}

  Words forSubarch(const TargetList &Targets, PathMap Map) const override;
  Expected<Words> forImage(const Target &T, StringRef Output,
                           PathMap Map) const override;
  Expected<Words> forObject(StringRef Output) const override;
  Expected<Words> forRecord(const Target &T, StringRef Output) const override;

private:
  Error read() override;
  Expected<Words> start(StringRef Output, PathMap Map) const;

  const CompileCommand &Command;
  const Installation &Tree;
  nvcc::Arguments Args;
  nvcc::Reading Read;
};

} // namespace

bool scan::isForNVCCWrapper(const CompileCommand &Command) {
  return sys::path::filename(Command.Program).starts_with("nvcc_wrapper") ||
         (is_contained(Command.Arguments, "-DKOKKOS_DEPENDENCE") &&
          any_of(Command.Arguments,
                 [](StringRef Word) { return Word.starts_with("-arch=sm_"); }));
}

static Expected<nvcc::Arguments> parseForNVCC(const CompileCommand &Command) {
  Words Given = Command.Arguments;
  if (isForNVCCWrapper(Command) && sys::path::extension(Command.Source) != ".c")
    append_range(Given, Words{"-x", "cu"});
  return nvcc::Arguments::parse(
      ArrayRef(argumentVector("", Given)).drop_front());
}

Language scan::languageForNVCC(const CompileCommand &Command) {
  std::optional<nvcc::Arguments> Args =
      expectedToOptional(parseForNVCC(Command));
  // The worker will say what is wrong with it.
  if (!Args)
    return Language::GPU;
  StringRef Name = Args->value(Opt::Language,
                               sys::path::extension(Command.Source).substr(1));
  if (is_contained({".o", ".a", ".so"}, sys::path::extension(Command.Source)))
    return Language::Other;
  return Name == "cu" ? Language::GPU
         : is_contained({"c", "c++", "cc", "cpp", "cxx", "C"}, Name)
             ? Language::Host
             : Language::Other;
}

/// The toolkit that the project's nvcc belongs to, if clang can use it.
static std::string toolkitOf(StringRef Program) {
  for (const std::string &Path : {Program.str(), canonicalPath(Program)})
    if (StringRef Root = sys::path::parent_path(sys::path::parent_path(Path));
        !Program.empty() && sys::fs::exists(Root + "/include/cuda.h") &&
        sys::fs::exists(Root + "/nvvm/libdevice"))
      return canonicalPath(Root);
  return "";
}

Error NVCCCommand::read() {
  Name = "nvcc";
  if (Error E = parseForNVCC(Command).moveInto(Args))
    return E;
  // They are among the arguments now, and nvcc would read them again.
  unsetenv("NVCC_PREPEND_FLAGS");
  unsetenv("NVCC_APPEND_FLAGS");
  IsDeviceOnly = Args.has(Opt::PTX, Opt::Cubin, Opt::Fatbin);
  NamesTargets = Args.value(Opt::Arch) != "native";
  if (Args.Ours.Toolkit.empty())
    Args.Ours.Toolkit = toolkitOf(findProgram(Command));
  if (Error E = nvcc::Reading::of(Args, Tree).moveInto(Read))
    return E;
  if (Read.UsesLTO)
    WhyNoFigures = LeavesCodeToLink;
  Preprocessor = Read.HostCompiler;
  Targets = Read.Targets;
  UnknownTargets = Read.UnknownTargets;
  NamesTargets &= UnknownTargets.empty();
  IsRelocatable = Read.IsRelocatable;
  return Error::success();
}

/// Drops from clang's \p Given what writes files, and maps its paths.
static Words quietWords(ArrayRef<std::string> Given, PathMap Map) {
  std::optional<CommandLine> Line = expectedToOptional(parseForClang(Given));
  if (!Line)
    return Given;
  Words Result = Line->OwnWords;
  append_range(Result, quietFlags(Line->Arguments, Map));
  return Result;
}

Words NVCCCommand::forSubarch(const TargetList &For, PathMap Map) const {
  Words Result = quietWords(Read.Flags, Map);
  if (languageForNVCC(Command) == Language::Host) {
    append_range(
        Result,
        Words{"-idirafter", Read.Toolkit + "/include", "-x",
              sys::path::extension(Command.Source) == ".c" ? "c" : "c++",
              Command.Source});
    return Result;
  }
  append_range(Result, nvcc::targetFlags(For));
  append_range(Result, Words{"-x", "cuda", Map(Command.Source)});
  return Result;
}

/// nvcc hands its arguments to a shell, between double quotes at best.
static Error checkForShell(StringRef Value, bool IsQuoted) {
  if (IsQuoted ? Value.find_first_of("$`\"\\\n") == StringRef::npos
               : shellWord(Value) == Value)
    return Error::success();
  return createStringError("nvcc would let a shell interpret " + quote(Value) +
                           ", so it is not run");
}

/// All but the phase, the targets and the source.
Expected<Words> NVCCCommand::start(StringRef Output, PathMap Map) const {
  // A wrapper would not pass on all of these options.
  Words Result = {isForNVCCWrapper(Command) ? Read.Toolkit + "/bin/nvcc"
                                            : Command.Program},
        ForHost = Args.values(Opt::Xcompiler);
  // Only the command's own nvcc may know an option that is new.
  for (const std::string &Word :
       findProgram(Command).empty() ? Words() : Args.Unknown) {
    if (Error E = checkForShell(Word, /*IsQuoted=*/false))
      return E;
    append_range(Result, Words{"-forward-unknown-to-host-compiler", Word});
  }
  for (const auto &[ID, Given] : Args.Options) {
    const nvcc::OptionInfo &Info = nvcc::infoOf(ID);
    if (is_contained(
            {Opt::Define, Opt::Undefine, Opt::IncludePath, Opt::SystemInclude},
            ID)) {
      append_range(ForHost, Info.clangWords(Given));
      continue;
    }
    // What is only read by name concerns the phase, the targets or the link.
    if (Info.How == nvcc::Treatment::Read &&
        !is_contained({Opt::Language, Opt::HostCompiler, Opt::Optimize,
                       Opt::DeviceDebug, Opt::DeviceOptimize, Opt::LineInfo,
                       Opt::FastMath, Opt::FTZ, Opt::PreciseDivision,
                       Opt::PreciseRoot, Opt::FMAD, Opt::MaxRegisters,
                       Opt::DefaultStream, Opt::Standard, Opt::StaticStubs,
                       Opt::Xptxas},
                      ID))
      continue;
    if (Info.How == nvcc::Treatment::Dropped ||
        is_contained({Opt::ObjdirAsTempdir, Opt::SyntaxOnly, Opt::GenOptLTO},
                     ID))
      continue;
    std::string Value =
        ID == Opt::PreInclude && sys::fs::exists(Given) ? Map(Given) : Given;
    Result.push_back((Info.Short.empty() ? Info.Long : Info.Short).str());
    if (Info.Value.empty())
      continue;
    if (Error E = checkForShell(
            Value, is_contained({Opt::PreInclude, Opt::HostCompiler}, ID)))
      return E;
    Result.push_back(Info.isList() ? join(split(Value, ','), "\\,") : Value);
  }
  // In a file of the host compiler's, macros and paths stay text.
  std::string Flags = (Output + ".flags").str();
  if (Error E = writeFile(Flags, [&](raw_ostream &OS) {
        for (StringRef Word : quietWords(ForHost, Map)) {
          for (char C : Word)
            OS << (isAlnum(C) ? "" : "\\") << C;
          OS << '\n';
        }
      }))
    return E;
  for (const std::string &Path : {Flags, Map(Command.Source)})
    if (Error E = checkForShell(Path, /*IsQuoted=*/true))
      return E;
  append_range(Result, Words{"-Xcompiler", "\"@" + Flags + "\"", "-w",
                             Map(Command.Source), "-o", Output.str()});
  return Result;
}

Expected<Words> NVCCCommand::forImage(const Target &T, StringRef Output,
                                      PathMap Map) const {
  Expected<Words> Result = start(Output, Map);
  if (!Result)
    return Result;
  TargetList One;
  One.add(T);
  append_range(*Result, nvcc::targetFlags(One));
  append_range(*Result, Words{"-cubin", "-Xptxas", "-v",
                              IsRelocatable ? "-rdc=true" : "-rdc=false"});
  return Result;
}

Expected<Words> NVCCCommand::forRecord(const Target &T,
                                       StringRef Output) const {
  Expected<Words> Result = forImage(T, (Output + "/object").str(), samePath);
  if (!Result)
    return Result;
  Result->front() = Tree.binDir() + "/subarch-nvcc";
  std::replace(Result->begin(), Result->end(), std::string("-cubin"),
               std::string("-c"));
  append_range(*Result, Args.Ours.Own);
  append_range(*Result, Words{"--cuda-path=" + Read.Toolkit,
                              ("--subarch-report=" + Output + "/").str()});
  return Result;
}

Expected<Words> NVCCCommand::forObject(StringRef Output) const {
  Expected<Words> Result = start(Output, samePath);
  if (Result)
    append_range(*Result, Words{"-c", "-Xcompiler", "-fno-lto", "-MD", "-MF",
                                (Output + ".d").str()});
  return Result;
}

std::unique_ptr<Compiler> scan::createNVCCCommand(const CompileCommand &Command,
                                                  const Installation &Tree) {
  return std::make_unique<NVCCCommand>(Command, Tree);
}
