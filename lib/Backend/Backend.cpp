//===- Backend.cpp - From a source to its object --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Backend.h"
#include "subarch/Decide/Findings.h"
#include <set>

using namespace llvm;
using namespace subarch;

std::vector<Warning> subarch::failingLaunches(const SourceRecord &Record,
                                              bool WholeProgram) {
  std::vector<Warning> Warnings;
  for (const Finding &F :
       findFailingLaunches(Project(Record, WholeProgram), isSilenced))
    Warnings.push_back({F.Place, F.Failure.message(F.Symbol)});
  return Warnings;
}

bool subarch::compileSource(Backend &Compiler, const CompileGoal &Goal,
                            SourceRecord &Record) {
  HostRecord Host;
  if (!Compiler.readHost(Host))
    return false;
  Record.Host = std::move(Host.Kernels);
  if (Goal.Wants == CompileGoal::Launches && Record.Host.empty())
    return true;

  std::vector<TargetState> Targets;
  Targets.reserve(Record.Images.size());
  for (const std::string &Name : Record.Images)
    Targets.push_back({Name});
  Compiler.build(to_vector(make_pointer_range(Targets)));
  for (TargetState &T : Targets)
    if (Plan Trial = trialFor(T); !Trial.Kernels.empty())
      T.Unproved = Compiler.tryOut(T, &Trial);
  for (std::vector<TargetState *> Again; !(Again = revise(Targets)).empty();)
    Compiler.build(Again);

  std::vector<Warning> Warnings;
  std::set<std::pair<SourcePlace, StringRef>> Said;
  for (TargetState &T : Targets) {
    if (!Compiler.finish(T))
      return false;
    if (Goal.MeasuresStock && T.CanRebuild)
      T.Stock = Compiler.tryOut(T, nullptr);
    append_range(Record.Builds, summarize(T));
    for (const Warning &W : T.Current.Warnings)
      if (Said.emplace(W.Place, W.Text).second)
        Warnings.push_back(W);
  }
  if (Goal.Wants != CompileGoal::Object)
    return true;
  append_range(Warnings, failingLaunches(Record, Goal.WholeProgram));
  sort(Warnings, [](const Warning &A, const Warning &B) {
    return std::tie(A.Place, A.Text) < std::tie(B.Place, B.Text);
  });
  return Compiler.warn(Warnings) && Compiler.writeObject(agree(Targets));
}
