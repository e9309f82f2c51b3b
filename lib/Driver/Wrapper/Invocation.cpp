//===- Invocation.cpp - Parts Subarch's flags from nvcc's -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Invocation.h"
#include "Backend/Clang/ClangSession.h"
#include "Command/OwnFlags.h"
#include "Driver/NVCC/Translation.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

/// Whether the next word is another tool's, whatever it looks like.
static bool passesOn(StringRef Word) {
  return (Word.starts_with("-X") ||
          (Word.starts_with("--") && Word.ends_with("-options")) ||
          Word.ends_with("-run-args")) &&
         !Word.contains('=');
}

/// Returns whether \p Given has any flag of Subarch's.
static Expected<bool> takeOwnWords(ArrayRef<const char *> Given, Invocation &R,
                                   Words &Rest) {
  for (unsigned Index = 0; Index < Given.size();) {
    StringRef Word = Given[Index];
    unsigned First = Index++;
    Words *Into = &Rest;
    if (passesOn(Word)) {
      Index = std::min<unsigned>(Index + 1, Given.size());
    } else if (Word.consume_front("--cuda-path=")) {
      R.Toolkit = Word;
      continue;
    } else if (Word.starts_with("-Rpass")) {
      Into = &R.Own;
    } else if (is_contained({"--offload-arch", "--no-offload-arch",
                             "--cuda-gpu-arch", "--no-cuda-gpu-arch",
                             "--cuda-include-ptx", "--no-cuda-include-ptx"},
                            Word.split('=').first)) {
      Into = &R.OwnTargets;
    } else if (!NVCCFlags::isFlag(Word.split('=').first)) {
      CommandLine Line;
      unsigned Next = First;
      Expected<bool> IsOwn = takeOwnFlag(Line, Given, Next);
      if (!IsOwn)
        return IsOwn;
      if (*IsOwn) {
        Index = Next;
        Into = Line.namesTargets() ? &R.OwnTargets : &R.Own;
      }
    }
    append_range(*Into, Given.slice(First, Index - First));
  }
  return Rest.size() < Given.size();
}

Expected<Invocation> Invocation::read(ArrayRef<const char *> Given) {
  Invocation R;
  for (const char *Variable : {"NVCC_PREPEND_FLAGS", "", "NVCC_APPEND_FLAGS"}) {
    Words InVariable = splitWords(sys::Process::GetEnv(Variable).value_or("")),
          Rest;
    std::vector<const char *> Pointers = argumentVector("", InVariable);
    Expected<bool> HasOwn = takeOwnWords(
        *Variable ? ArrayRef(Pointers).drop_front() : Given, R, Rest);
    if (!HasOwn)
      return HasOwn.takeError();
    // To replace targets, it must see them all.
    if (*Variable && !*HasOwn && R.OwnTargets.empty() &&
        none_of(Given,
                [](StringRef Word) { return Word.starts_with("--no-"); }))
      continue;
    append_range(R.ForNVCC, Rest);
    if (*Variable)
      R.Emptied.push_back(Variable);
  }
  return R;
}

/// \p Path as it is to be run, or "" if it is no nvcc, or leads back here.
static std::string realNVCC(const std::string &Path) {
  if (!sys::fs::can_execute(Path))
    return "";
  // nvcc looks for its profile beside the name that it is run by.
  for (const std::string &Name : {Path, canonicalPath(Path)})
    if (sys::path::filename(canonicalPath(Name)) == "nvcc" &&
        sys::fs::exists(Name + ".profile"))
      return Name;
  setenv(ProbeVariable, "1", 1);
  std::optional<int> Status =
      expectedToOptional(runProgram({Path, "--version"}, {"", "", ""}));
  unsetenv(ProbeVariable);
  return Status == 0 ? Path : "";
}

static Expected<std::string> findNVCC(std::string Toolkit) {
  constexpr const char *Cure =
      "; name a CUDA toolkit with --cuda-path or CUDA_HOME, or compile with "
      "subarch-clang++, which needs no nvcc";
  StringRef By = "--cuda-path";
  for (const char *Variable : {"CUDAToolkit_ROOT", "CUDA_HOME", "CUDA_PATH"})
    if (Toolkit.empty()) {
      Toolkit = sys::Process::GetEnv(Variable).value_or("");
      By = Variable;
    }
  if (!Toolkit.empty()) {
    if (std::string Path = realNVCC(Toolkit + "/bin/nvcc"); !Path.empty())
      return Path;
    return createStringError("there is no bin/nvcc in " + quote(Toolkit) +
                             ", which " + By + " names" + Cure);
  }
  std::string Folders =
      sys::Process::GetEnv("PATH").value_or("") + ":/usr/local/cuda/bin";
  for (StringRef Folder : split(Folders, ':'))
    if (std::string Path = realNVCC(Folder.str() + "/nvcc"); !Path.empty())
      return Path;
  return createStringError("no nvcc was found" + Twine(Cure));
}

Expected<Words> Invocation::command() const {
  Words Command(1);
  if (Error E = findNVCC(Toolkit).moveInto(Command.front()))
    return E;
  // nvcc's own flags for targets are read only if some are to be taken away.
  bool Removes = any_of(OwnTargets, [](StringRef Word) {
    return Word.ltrim('-').starts_with("no-");
  });
  Words Targets;
  for (size_t I = 0; I < ForNVCC.size(); ++I) {
    StringRef Word = ForNVCC[I];
    bool IsTarget = Removes && NVCCFlags::isFlag(Word.split('=').first);
    Words &Into = IsTarget ? Targets : Command;
    Into.push_back(Word.str());
    if ((passesOn(Word) || (IsTarget && !Word.contains('='))) &&
        I + 1 < ForNVCC.size())
      Into.push_back(ForNVCC[++I]);
  }
  if (OwnTargets.empty())
    return Command;

  Expected<std::string> Version = outputOf({Command.front(), "--version"});
  if (!Version)
    return Version.takeError();
  Toolchain Tools;
  if (Error E =
          parseCUDAVersion(
              StringRef(*Version).split("release ").second.split(',').first)
              .moveInto(Tools.CUDA))
    return E;
  auto Warn = [](const Twine &Message) {
    WithColor::warning(errs(), "subarch-nvcc") << Message << '\n';
  };
  append_range(Targets, OwnTargets);
  Expected<CommandLine> Line = parseForClang(Targets);
  if (!Line)
    return Line.takeError();
  Line->HasOwnTargets = true;
  if (Error E = Line->resolveTargets({Tools, Warn}))
    return E;
  if (Line->Targets.only(Vendor::NVIDIA).size() != Line->Targets.size())
    return createStringError(
        "subarch-nvcc builds only for NVIDIA's GPUs; use subarch-clang++");
  Expected<TargetList> Fitted = Tools.fit(Line->Targets, Warn);
  if (!Fitted)
    return Fitted.takeError();
  append_range(Command, targetFlags(*Fitted));
  return Command;
}
