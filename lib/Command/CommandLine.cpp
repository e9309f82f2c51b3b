//===- CommandLine.cpp - The driver's view of its arguments ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CommandLine.h"
#include "OwnFlags.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/Arg.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace subarch;
namespace types = clang::driver::types;

using TargetFlag = CommandLine::TargetFlag;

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

static Error checkReportPath(const CommandLine &Line) {
  std::string Report = Line.Own.Report.value_or("");
  if (Report.empty() || isStream(Report))
    return Error::success();
  std::vector<std::string> Paths = Line.Own.dependencies();
  append_range(Paths, Line.Own.FactsFiles);
  for (const ClangArg &A : Line.Arguments)
    if (A.is(options::OPT_o) || A.is(options::OPT_INPUT))
      Paths.push_back(A.Value);
  for (const std::string &Path : Paths)
    if (sys::fs::equivalent(Path, Report) ||
        sys::path::remove_leading_dotslash(Path) ==
            sys::path::remove_leading_dotslash(Report))
      return createStringError("the report would overwrite " + quote(Path) +
                               "; give it another name");
  return Error::success();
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
    if (*IsOwn)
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

  if (Error E = checkReportPath(Line))
    return E;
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
          T.Processor->traits().HasPTX && T.Code &&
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
