//===- OwnFlags.cpp - The flags that clang lacks --------------------------===//

#include "OwnFlags.h"
#include "EditedIR.h"
#include "subarch/Facts/FactsFile.h"
#include "subarch/Facts/Profile.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace subarch;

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

static Error addFactsFile(CommandLine &Line, StringRef Path) {
  if (isPipe(Path))
    return createStringError(quote(Path) + " is a pipe, but each job must read "
                                           "it; use a file");
  Line.Own.FactsFiles.push_back(Path.str());
  // One error now is better than one from each target.
  return FactsFile::readEach(Path, [](KernelEntry &&) {});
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

void subarch::printOwnFlags(raw_ostream &OS) {
  OS << "SUBARCH OPTIONS:\n";
  for (const OwnFlag &Flag : OwnFlags) {
    std::string Usage =
        (Flag.Name + (Flag.Value.empty() ? "" : "=") + Flag.Value).str();
    OS << "  " << left_justify(Usage, 30) << Flag.Help << '\n';
  }
  OS << "  " << left_justify("-arch, -code, -gencode", 30) << "As in nvcc\n\n";
}

Expected<bool> subarch::takeOwnFlag(CommandLine &Line,
                                    ArrayRef<const char *> Words,
                                    unsigned &Index) {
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
  return takeNVCCFlag(Line, Words, Index);
}
