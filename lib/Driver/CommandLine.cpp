//===- CommandLine.cpp - The driver's view of its arguments ---------------===//

#include "CommandLine.h"
#include "EditedIR.h"
#include "subarch/Arch/Names.h"
#include "subarch/Arch/Spelling.h"
#include "subarch/Facts/FactsFile.h"
#include "subarch/Facts/Profile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/Arg.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace subarch;
namespace types = clang::driver::types;

using TargetFlag = CommandLine::TargetFlag;

template <bool Add>
static Error setTargets(CommandLine &Line, StringRef Names) {
  Line.HasOwnTargets = true;
  Line.TargetFlags.push_back(
      {Add ? TargetFlag::Add : TargetFlag::Remove, Names.str()});
  return Error::success();
}

/// Takes the flag at \p Index if it is nvcc's, and says whether it was.
static bool takeNVCCFlag(CommandLine &Line, ArrayRef<const char *> Words,
                         unsigned &Index) {
  auto [Name, Value] = StringRef(Words[Index]).split('=');
  bool IsSeparate = Name == Words[Index];
  if (IsSeparate && Index + 1 < Words.size())
    Value = Words[Index + 1];
  // Clang has an -arch of its own, for Apple's processors.
  if (!NVCCFlags::isFlag(Name) ||
      (Name == "-arch" && Triple(Value).getArch() != Triple::UnknownArch))
    return false;
  Index += 1 + IsSeparate;
  Line.HasOwnTargets = true;
  Line.NVCC.add(Name, Value);
  erase_if(Line.TargetFlags,
           [](const TargetFlag &F) { return F.Action == TargetFlag::NVCC; });
  Line.TargetFlags.push_back({TargetFlag::NVCC});
  return true;
}

static Error setBounds(CommandLine &Line, StringRef Level) {
  const StringRef Levels[] = {"off", "declared", "inferred", "specialized"};
  const auto *Found = find(Levels, Level);
  if (Found == std::end(Levels))
    return createStringError("unknown level " + quote(Level) +
                             "; the levels are " +
                             join(ArrayRef(Levels), ", "));
  Line.Own.Level = BoundsLevel(Found - Levels);
  return Error::success();
}

bool subarch::isPipe(StringRef Path) {
  return sys::fs::get_file_type(Path) == sys::fs::file_type::fifo_file;
}

static Error addFactsFile(CommandLine &Line, StringRef Path) {
  if (isPipe(Path))
    return createStringError(quote(Path) + " is a pipe, but each job must read "
                                           "it; use a file");
  Line.Own.FactsFiles.push_back(Path.str());
  // One error now is better than one from each target.
  return FactsFile::read(Path).takeError();
}

static Error addDeviceIR(CommandLine &Line, StringRef Path) {
  return readEditedIR(Path).moveInto(Line.Own.DeviceIR.emplace_back());
}

static Error setProfile(CommandLine &Line, StringRef Path) {
  Line.Own.ProfilePath = Path;
  return Profile::filesIn(Path).moveInto(Line.Own.Profiles);
}

static Error setReport(CommandLine &Line, StringRef Path) {
  Line.Own.Report = Path;
  return Error::success();
}

template <unsigned DriverOptions::*Field>
static Error setNumber(CommandLine &Line, StringRef Number) {
  if (to_integer(Number, Line.Own.*Field, 10))
    return Error::success();
  return createStringError(quote(Number) + " is not a whole number");
}

template <bool DriverOptions::*Field>
static Error enable(CommandLine &Line, StringRef) {
  Line.Own.*Field = true;
  return Error::success();
}

static constexpr struct OwnFlag {
  StringLiteral Name;
  /// What the value stands for, or "" for a flag that takes none.
  StringLiteral Value;
  Error (*Apply)(CommandLine &, StringRef Value);
  StringLiteral Help;
} OwnFlags[] = {
    {"--target-subarchs", "NAMES", setTargets<true>, "Add GPU targets"},
    {"--no-target-subarchs", "NAMES", setTargets<false>, "Remove GPU targets"},
    {"--subarch-bounds", "LEVEL", setBounds,
     "off, declared, inferred (the default) or specialized"},
    {"--subarch-facts", "FILE", addFactsFile, "Declare launch facts"},
    {"--subarch-device-ir", "FILE", addDeviceIR,
     "Build a target from edited IR in place of the source"},
    {"--subarch-freestanding", "", enable<&DriverOptions::Freestanding>,
     "Use the bundled header, and no CUDA or ROCm"},
    {"--subarch-hardware-bound", "", enable<&DriverOptions::HardwareBound>,
     "Give NVPTX kernels without a bound the table's"},
    {"--subarch-whole-program", "", enable<&DriverOptions::WholeProgram>,
     "Promise that only its own file launches a kernel"},
    {"--subarch-shared-templates", "", enable<&DriverOptions::SharedTemplates>,
     "Keep template kernels' stubs shared between files"},
    {"--subarch-check", "", enable<&DriverOptions::Check>,
     "Trap on a launch that breaks the facts"},
    {"--subarch-max-copies", "N", setNumber<&DriverOptions::MaxCopies>,
     "Specialized copies of each kernel (2)"},
    {"--offload-jobs", "N", setNumber<&DriverOptions::Jobs>,
     "Build this many targets at a time"},
    {"--subarch-report", "[FILE]", setReport,
     "Compare each kernel with stock: text, .json or .html"},
    {"--subarch-profile-generate", "", enable<&DriverOptions::ProfileGenerate>,
     "Record launches in $SUBARCH_PROFILE_DIR"},
    {"--subarch-profile-use", "PATH", setProfile,
     "Specialize for the launches in a file or folder"},
};

std::vector<std::string> DriverOptions::dependencies() const {
  std::vector<std::string> Paths;
  if (bounds() != BoundsLevel::Off)
    Paths = FactsFiles;
  append_range(Paths, Profiles);
  if (!ProfilePath.empty() && !is_contained(Profiles, ProfilePath))
    Paths.push_back(ProfilePath);
  for (const EditedIR &IR : DeviceIR)
    Paths.push_back(IR.Path);
  return Paths;
}

void CommandLine::printHelp(raw_ostream &OS) {
  OS << "SUBARCH OPTIONS:\n";
  for (const OwnFlag &Flag : OwnFlags) {
    std::string Usage =
        (Flag.Name + (Flag.Value.empty() ? "" : "=") + Flag.Value).str();
    OS << "  " << left_justify(Usage, 30) << Flag.Help << '\n';
  }
  OS << "  " << left_justify("-arch, -code, -gencode", 30) << "As in nvcc\n\n";
}

/// Takes the flag at \p Index if it is Subarch's, and says whether it was.
static Expected<bool>
takeOwnFlag(CommandLine &Line, ArrayRef<const char *> Words, unsigned &Index) {
  StringRef Word = Words[Index];
  auto [Name, Value] = Word.split('=');
  SmallVector<StringRef> Names;
  // Only clang's link step can share a job server.
  if (Word == "--offload-jobs=jobserver")
    return false;
  for (const OwnFlag &Flag : OwnFlags) {
    Names.push_back(Flag.Name);
    if (Flag.Name != Name)
      continue;
    ++Index;
    if (Flag.Value.empty() && Word != Name)
      return createStringError(Name + " takes no value");
    if (!Flag.Value.empty() && !Flag.Value.starts_with("[") && Word == Name) {
      if (Index == Words.size())
        return createStringError(Name + " needs a value: " + Name + "=" +
                                 Flag.Value);
      Value = Words[Index++];
    }
    if (Error E = Flag.Apply(Line, Value))
      return createStringError(Name + ": " + toString(std::move(E)));
    if (!Name.contains("target-subarchs"))
      Line.OwnWords.push_back(
          (Name + (Flag.Value.empty() ? "" : "=") + Value).str());
    return true;
  }
  StringRef Bare = Name.ltrim('-');
  if (Bare != Name &&
      (Bare.starts_with("subarch-") || Bare.starts_with("target-suba") ||
       Bare.starts_with("no-target-suba")))
    return createStringError("unknown argument " + quote(Name) +
                             didYouMean(Name, Names));
  return false;
}

static void noteClangTargets(CommandLine &Line, const opt::Arg &A) {
  bool Add = A.getOption().matches(options::OPT_offload_arch_EQ);
  if (!Add && !A.getOption().matches(options::OPT_no_offload_arch_EQ))
    return;
  for (StringRef Values : A.getValues())
    for (StringRef Name : split(Values, ',')) {
      if (is_contained({"native", "generic", "amdgcnspirv"}, Name))
        Line.HasClangTargets = true;
      else if (!Name.empty())
        Line.TargetFlags.push_back(
            {Add ? TargetFlag::Add : TargetFlag::Remove, Name.str()});
    }
}

static void addInput(CommandLine &Line, StringRef Path, types::ID Explicit) {
  ClangArg Input{compat::getDriverOptTable().getOption(options::OPT_INPUT),
                 Path.str()};
  // After "--" an input may look like a flag.
  Input.Words = {(Path.size() > 1 && Path.front() == '-' ? "./" : "") +
                 Path.str()};
  Input.TypeIsExplicit = Explicit != types::TY_Nothing;
  Input.Type =
      Input.TypeIsExplicit
          ? Explicit
          : types::lookupTypeForExtension(sys::path::extension(Path).substr(1));
  // As in clang, what has no known ending goes to the linker.
  if (Input.Type == types::TY_INVALID) {
    Input.Type = types::TY_Object;
    Input.TypeIsExplicit = false;
  }
  Line.Arguments.push_back(std::move(Input));
}

Expected<CommandLine> CommandLine::parse(ArrayRef<const char *> Words) {
  CommandLine Line;
  opt::InputArgList List(Words.begin(), Words.end());
  types::ID Explicit = types::TY_Nothing;
  for (unsigned Index = 0; Index < Words.size();) {
    if (!*Words[Index]) {
      ++Index;
      continue;
    }
    Expected<bool> IsOwn = takeOwnFlag(Line, Words, Index);
    if (!IsOwn)
      return IsOwn.takeError();
    if (*IsOwn || takeNVCCFlag(Line, Words, Index))
      continue;

    // Clang's table knows which flags take the next word as their value.
    unsigned First = Index;
    std::unique_ptr<opt::Arg> A = compat::getDriverOptTable().ParseOneArg(
        List, Index, opt::Visibility(options::ClangOption));
    if (!A)
      return createStringError("argument to " + quote(Words[First]) +
                               " is missing");
    if (A->getOption().matches(options::OPT_INPUT) ||
        A->getOption().matches(options::OPT__DASH_DASH)) {
      for (StringRef Path : A->getValues())
        addInput(Line, Path, Explicit);
      continue;
    }
    if (A->getOption().matches(options::OPT_x))
      Explicit = types::lookupTypeForTypeSpecifier(A->getValue());
    noteClangTargets(Line, *A);
    Line.Arguments.push_back({A->getOption(),
                              A->getNumValues() ? A->getValue() : "",
                              {Words.begin() + First, Words.begin() + Index}});
  }

  for (const ClangArg &A : Line.Arguments)
    if ((A.is(options::OPT_o) || A.is(options::OPT_INPUT)) &&
        Line.Own.Report == A.Value && A.Value != "-")
      return createStringError("the report would overwrite " + quote(A.Value) +
                               "; give it another name");
  if (!Line.Own.ProfilePath.empty() &&
      Line.Own.bounds() != BoundsLevel::Specialized)
    return createStringError(
        "--subarch-profile-use needs --subarch-bounds=specialized; remove one "
        "of the two");
  return Line;
}

/// Applies --cuda-include-ptx and its negation, left to right.
static void includePTX(const CommandLine &Line, TargetList &Targets) {
  TargetList Result;
  for (Target T : Targets) {
    for (const ClangArg &A : Line.Arguments)
      if ((A.is(options::OPT_cuda_include_ptx_EQ) ||
           A.is(options::OPT_no_cuda_include_ptx_EQ)) &&
          T.Processor->isNVIDIA() && T.Code &&
          (A.Value == "all" || A.Value == T.cpu()))
        T.PTX = A.is(options::OPT_cuda_include_ptx_EQ);
    Result.add(T);
  }
  Targets = Result;
}

Error CommandLine::resolveTargets(const NameOptions &Options) {
  for (const TargetFlag &Flag : TargetFlags) {
    if (Flag.Action == TargetFlag::Remove && Flag.Names == "all") {
      Targets = {};
      continue;
    }
    Expected<TargetList> Named = Flag.Action == TargetFlag::NVCC
                                     ? NVCC.resolve(Options.Tools, Options.Warn)
                                     : parseTargets(Flag.Names, Options);
    if (!Named)
      return Named.takeError();
    if (Flag.Action == TargetFlag::Remove)
      Targets.remove(*Named);
    else
      Targets.add(*Named);
  }
  if (TargetFlags.empty())
    for (const EditedIR &IR : Own.DeviceIR)
      Targets.add(IR.For);
  if (HasOwnTargets && HasClangTargets)
    return createStringError("--offload-arch=native, generic and amdgcnspirv "
                             "cannot be combined with Subarch's target flags");
  if (HasOwnTargets && Targets.empty())
    return createStringError("--no-target-subarchs leaves no target");
  if (HasClangTargets)
    Targets = {};
  if (HasOwnTargets)
    includePTX(*this, Targets);
  return Targets.checkConflicts();
}

const ClangArg *
CommandLine::last(std::initializer_list<options::ID> IDs) const {
  for (const ClangArg &A : reverse(Arguments))
    if (any_of(IDs, [&](options::ID ID) { return A.is(ID); }))
      return &A;
  return nullptr;
}

std::vector<std::string> CommandLine::words() const {
  std::vector<std::string> Words;
  for (const ClangArg &A : Arguments)
    append_range(Words, A.Words);
  return Words;
}
