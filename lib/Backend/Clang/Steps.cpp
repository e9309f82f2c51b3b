//===- Steps.cpp - From one command to those that clang can run -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Steps.h"
#include "StepBuilder.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace subarch;

namespace {

/// A share of the targets that one run of clang can serve.
struct Share {
  TargetList Targets;
  /// What the names of its outputs gain.
  std::string Tag;
};

class Planner {
public:
  explicit Planner(const DriverContext &Context)
      : Context(Context), Line(Context.Line) {}
  Error add(ArrayRef<Input> Inputs);

  std::vector<Step> Steps;

private:
  bool needsOneRunPerTarget(const Input &In) const;
  std::vector<Share> split(const Input &In) const;
  std::string defaultOutput(const Input &In) const;
  Error refuseMixed(const Input &Leader) const;

  const DriverContext &Context;
  const CommandLine &Line;
};

} // namespace

bool Planner::needsOneRunPerTarget(const Input &In) const {
  if (In.isDeviceOnly())
    return true;
  if (!wantsDeviceOnly(Line))
    return false;
  if (In.Targets.isMixed())
    return true;
  // What works in clang keeps clang's names.
  bool IsBinary =
      !Line.has(options::OPT_S, options::OPT_E, options::OPT_emit_llvm);
  const ClangArg *Bundle = Line.last(
      {options::OPT_gpu_bundle_output, options::OPT_no_gpu_bundle_output});
  if (traitsOf(In.Targets.front().vendor()).BundlesDeviceOutput &&
      In.Kind == InputKind::Offload &&
      (Bundle ? Bundle->is(options::OPT_gpu_bundle_output) : IsBinary))
    return false;
  return Line.HasOwnTargets || Line.has(options::OPT_o);
}

std::vector<Share> Planner::split(const Input &In) const {
  const TargetList &Targets = In.Targets;
  if (In.Kind == InputKind::Host || Targets.size() < 2)
    return {{Targets}};
  if (needsOneRunPerTarget(In)) {
    std::vector<Share> Shares(Targets.size());
    for (auto [S, T] : zip(Shares, Targets)) {
      S.Targets.add(T);
      S.Tag = T.name();
    }
    return Shares;
  }
  if (In.Kind == InputKind::OpenMP || !Targets.isMixed())
    return {{Targets}};
  std::vector<Share> Shares;
  for (Vendor V : AllVendors)
    if (!Targets.only(V).empty())
      Shares.push_back({Targets.only(V), vendorName(V).lower()});
  return Shares;
}

std::string Planner::defaultOutput(const Input &In) const {
  if (stopsBeforeIR(Line))
    return "";
  if (isLinking(Line))
    return "a.out";
  StringRef Ending = ".o";
  if (Line.has(options::OPT_emit_llvm))
    Ending = Line.has(options::OPT_S) ? ".ll" : ".bc";
  else if (Line.has(options::OPT_S))
    Ending = ".s";
  return (sys::path::stem(In.Arg->Value) + Ending).str();
}

Error Planner::refuseMixed(const Input &Leader) const {
  std::string Text = isLinking(Line)
                         ? "a CUDA or HIP program talks to one vendor's runtime"
                         : "a dependency file describes one vendor's output";
  Text += "; run one command for each vendor:";
  for (Vendor V : AllVendors) {
    std::string Tag = vendorName(V).lower();
    std::vector<std::string> Names, Words = Line.OwnWords;
    for (const Target &T : Line.Targets.only(V))
      append_range(Names, T.imageNames());
    Words.push_back("--target-subarchs=" + join(Names, ","));
    for (const ClangArg &A : Line.Arguments) {
      if (A.is(options::OPT_o) || A.is(options::OPT_MF))
        append_range(Words, std::array{A.Option.getPrefixedName().str(),
                                       withTag(A.Value, Tag)});
      else if (!namesTargets(A))
        append_range(Words, A.Words);
    }
    std::string Default = defaultOutput(Leader);
    if (!Line.has(options::OPT_o) && !Default.empty())
      append_range(Words,
                   std::array<std::string, 2>{"-o", withTag(Default, Tag)});
    Text += "\n  " + Context.Program;
    for (const std::string &Word : Words)
      Text += " " + shellWord(Word);
  }
  return createStringError(Text);
}

Error Planner::add(ArrayRef<Input> Inputs) {
  // Offloading code decides how to split; host files go along with it.
  const Input *Leader = &Inputs.front();
  for (const Input &In : Inputs)
    if (Leader->Kind == InputKind::Host || In.Kind == InputKind::Offload)
      Leader = &In;
  for (const Input &In : Inputs)
    if (In.Kind != InputKind::Host &&
        In.isDeviceOnly() != Leader->isDeviceOnly())
      return createStringError(
          quote(In.Arg->Value) + " and " + quote(Leader->Arg->Value) +
          " cannot be linked together, as only one has host code; compile "
          "them apart");

  std::vector<Share> Shares = split(*Leader);
  bool IsMixed = Shares.size() > 1 && Leader->Targets.isMixed();
  bool WritesDependencies = Line.has(options::OPT_MD, options::OPT_MMD,
                                     options::OPT_M, options::OPT_MM);
  bool LinksHost = isLinking(Line) && !Leader->isDeviceOnly();
  if (IsMixed && (WritesDependencies || LinksHost))
    return refuseMixed(*Leader);

  for (const Share &S : Shares) {
    StepRequest Request{Inputs, Leader, S.Targets, S.Tag};
    if (!S.Tag.empty()) {
      const ClangArg *Output = Line.last({options::OPT_o});
      std::string Name = Output ? Output->Value : defaultOutput(*Leader);
      if (!Name.empty())
        Request.Output = withTag(Name, S.Tag);
    }
    Expected<Step> Built = buildStep(Context, Request);
    if (!Built)
      return Built.takeError();
    if (!isStream(Request.Output))
      Built->RenamedOutput = Request.Output;
    Steps.push_back(std::move(*Built));
  }
  return Error::success();
}

bool subarch::isPlainCommand(const CommandLine &Line, ArrayRef<Input> Inputs) {
  bool LinksRuntime =
      isLinking(Line) && (!Line.Targets.empty() || Line.Own.ProfileGenerate);
  return Inputs.empty() ||
         (!LinksRuntime && all_of(Inputs, [](const Input &In) {
           return In.Kind == InputKind::Host;
         }));
}

Expected<std::vector<Step>> subarch::makeSteps(const DriverContext &Context,
                                               ArrayRef<Input> Inputs) {
  const CommandLine &Line = Context.Line;
  Planner Whole(Context);
  bool Together = isLinking(Line) || Inputs.size() == 1 ||
                  none_of(Inputs, [&](const Input &In) {
                    return In.isDeviceOnly() ||
                           (In.Targets.size() > 1 &&
                            (In.Targets.isMixed() || wantsDeviceOnly(Line)));
                  });
  if (Together) {
    if (Error E = Whole.add(Inputs))
      return E;
    return std::move(Whole.Steps);
  }
  if (Line.has(options::OPT_o))
    return createStringError(
        "cannot specify -o when generating multiple output files");
  for (const Input &In : Inputs)
    if (Error E = Whole.add(In))
      return E;
  return std::move(Whole.Steps);
}
