//===- Invocation.cpp - Parts Subarch's flags from nvcc's -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Invocation.h"
#include "Backend/Clang/ClangSession.h"
#include "Command/OwnFlags.h"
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

Expected<bool> Invocation::takeOwn(ArrayRef<const char *> Given,
                                   unsigned &Index) {
  StringRef Word = Given[Index], Name = Word.split('=').first;
  unsigned First = Index;
  if (Word.consume_front("--cuda-path=")) {
    Toolkit = Word;
    ++Index;
    return true;
  }
  bool NamesTargets = is_contained(
      {"--offload-arch", "--no-offload-arch", "--cuda-gpu-arch",
       "--no-cuda-gpu-arch", "--cuda-include-ptx", "--no-cuda-include-ptx"},
      Name);
  if (NamesTargets || Word.starts_with("-Rpass")) {
    ++Index;
  } else {
    CommandLine Line;
    Expected<bool> IsOwn =
        NVCCFlags::isFlag(Name) ? false : takeOwnFlag(Line, Given, Index);
    if (!IsOwn || !*IsOwn)
      return IsOwn;
    NamesTargets = Line.namesTargets();
  }
  append_range(NamesTargets ? OwnTargets : Own,
               Given.slice(First, Index - First));
  return true;
}

/// Returns whether \p Given has any flag of Subarch's.
static Expected<bool> takeOwnWords(ArrayRef<const char *> Given, Invocation &R,
                                   Words &Rest) {
  for (unsigned Index = 0; Index < Given.size();) {
    Expected<bool> IsOwn = R.takeOwn(Given, Index);
    if (!IsOwn)
      return IsOwn;
    if (*IsOwn)
      continue;
    Rest.emplace_back(Given[Index++]);
    if (passesOn(Rest.back()) && Index < Given.size())
      Rest.emplace_back(Given[Index++]);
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

Expected<TargetList>
nvcc::resolveTargets(const Words &Flags, const Toolchain &Tools,
                     function_ref<void(const Twine &)> Warn) {
  Expected<CommandLine> Line = parseForClang(Flags);
  if (!Line)
    return Line.takeError();
  Line->HasOwnTargets = true;
  if (Error E = Line->resolveTargets({Tools, Warn}))
    return E;
  if (Line->Targets.only(Vendor::NVIDIA).size() != Line->Targets.size())
    return createStringError(
        "subarch-nvcc builds only for NVIDIA's GPUs; use subarch-clang++");
  return Tools.fit(Line->Targets, Warn);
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
  Expected<TargetList> Fitted = resolveTargets(Targets, Tools, Warn);
  if (!Fitted)
    return Fitted.takeError();
  append_range(Command, targetFlags(*Fitted));
  return Command;
}
