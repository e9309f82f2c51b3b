//===- OwnFlags.cpp - The flags that clang lacks --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OwnFlags.h"
#include "EditedIR.h"
#include "SoleSource.h"
#include "subarch/Facts/FactsFile.h"
#include "subarch/Facts/Profile.h"
#include "subarch/Support/Options.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Regex.h"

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

template <bool ArePrivate>
static Error setPrivateTemplates(CommandLine &Line, StringRef) {
  Line.Own.PrivateTemplates = ArePrivate;
  return Error::success();
}

static std::vector<Option> ownFlags(CommandLine &Line) {
  auto On = [&Line](Error (*Apply)(CommandLine &, StringRef)) {
    return [&Line, Apply](StringRef Value) { return Apply(Line, Value); };
  };
  return {
      {"--target-subarchs", "NAMES", "Add GPU targets", On(setTargets<true>)},
      {"--no-target-subarchs", "NAMES", "Remove GPU targets",
       On(setTargets<false>)},
      {"--subarch-bounds", "LEVEL",
       "off, declared, inferred (the default) or specialized", On(setBounds)},
      {"--subarch-facts", "FILE", "Declare launch facts", On(addFactsFile)},
      {"--subarch-device-ir", "FILE",
       "Build a target from edited IR in place of the source", On(addDeviceIR)},
      {"--subarch-freestanding", "",
       "Use the bundled header, and no CUDA or ROCm",
       On(enable<&DriverOptions::Freestanding>)},
      {"--subarch-hardware-bound", "",
       "Give NVPTX kernels without a bound the table's",
       On(enable<&DriverOptions::HardwareBound>)},
      {"--subarch-whole-program", "",
       "Promise that only its own file launches a kernel",
       On(enable<&DriverOptions::WholeProgram>)},
      {"--subarch-private-templates", "",
       "Give each file its own stubs of template kernels",
       On(setPrivateTemplates<true>)},
      {"--subarch-shared-templates", "",
       "Share them, even with --subarch-whole-program",
       On(setPrivateTemplates<false>)},
      {"--subarch-check", "", "Trap on a launch that breaks the facts",
       On(enable<&DriverOptions::Check>)},
      {"--subarch-max-copies", "N", "Specialized copies of each kernel (2)",
       On(setNumber<&DriverOptions::MaxCopies>)},
      {"--offload-jobs", "N", "Build this many targets at a time",
       On(setNumber<&DriverOptions::Jobs>)},
      {"--subarch-report", "[FILE]",
       "Compare each kernel with stock: text, .json, .html or DIR/",
       On(setReport)},
      {"--subarch-profile-generate", "",
       "Record launches in $SUBARCH_PROFILE_DIR",
       On(enable<&DriverOptions::ProfileGenerate>)},
      {"--subarch-profile-use", "PATH",
       "Specialize for the launches in a file or folder", On(setProfile)},
  };
}

void subarch::printOwnFlags(raw_ostream &OS) {
  OS << "SUBARCH OPTIONS:\n";
  CommandLine Unused;
  for (const Option &Flag : ownFlags(Unused))
    OS << "  " << left_justify(Flag.usage(), 30) << Flag.Help << '\n';
  OS << "  " << left_justify("-arch, -code, -gencode", 30) << "As in nvcc\n\n";
}

Expected<bool> subarch::takeOwnFlag(CommandLine &Line,
                                    ArrayRef<const char *> Words,
                                    unsigned &Index) {
  // Near misses count, so that they get a suggestion.
  static const Regex Own(
      "^(-+(subarch-|(no-)?target-suba)|--offload-jobs(=|$))");
  StringRef Word = Words[Index];
  if (Word.consume_front(LinkWordFlag)) {
    Line.Own.LinkWords.push_back(Word.str());
    ++Index;
    return true;
  }
  // Only clang's link step can share a job server.
  if (!Own.match(Word) || Word == "--offload-jobs=jobserver")
    return takeNVCCFlag(Line, Words, Index);
  ArrayRef<const char *> Rest = Words.drop_front(Index);
  if (Error E = takeOption(ownFlags(Line), Rest).takeError())
    return E;
  if (!Word.contains("target-subarchs"))
    append_range(Line.OwnWords, Words.drop_front(Index).drop_back(Rest.size()));
  Index = Words.size() - Rest.size();
  return true;
}
