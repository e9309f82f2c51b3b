//===- Advice.cpp - What is worth doing -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Decide/Advice.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace llvm;
using namespace subarch;

Stakes subarch::stakesOf(const ProjectKernel &K) {
  Stakes At{{}, K.countsBlocks() ? Stakes::Fixed : Stakes::Traded};
  for (const KernelUse &Use : K.Uses)
    for (const LaunchSite &Site : Use.Entry->Launches)
      At.Launches.push_back({Site.facts().Threads, Site.Shared.Min});
  return At;
}

Obstacle subarch::missOf(const KernelBuild &Build) {
  const KernelSummary &K = Build.Summary;
  return K.Original.empty() && !asExact(K.Facts.Block) ? K.Cause : Obstacle();
}

/// No compiler has tried this bound, so the gain is only what is at stake.
static std::optional<Advice> adviseOnMiss(const ProjectKernel &K,
                                          const KernelBuild &Build) {
  const Arch &A = Build.processor();
  const Resources &Code = *Build.Ours;
  Obstacle Miss = missOf(Build);
  uint32_t Threads = K.maxThreads();
  // The first were tried, and the rest have nothing to add.
  if (!Miss || !Threads ||
      is_contained({Obstacle::Spills, Obstacle::FewerResident,
                    Obstacle::BoundedAlready, Obstacle::NothingNew,
                    Obstacle::NoLegalLaunch},
                   Miss.Kind) ||
      (Build.Summary.Facts.Origins & FromSource))
    return std::nullopt;
  Advice Result{K.place(), K.Entry->Name};
  bool IsBounded = Threads <= A.MaxThreadsPerBlock;
  Result.Action = "let a bound be proved: " + Miss.str();
  if (IsBounded && !K.Open)
    Result.Action = formatv("declare __launch_bounds__({0}), if the project's "
                            "launches are the only ones",
                            Threads);
  unsigned N = IsBounded ? Threads : UsualThreads,
           Is = occupancyPercent(A, Code, N),
           Could = occupancyPercent(A, idealOf(Code), N);
  constexpr unsigned AbovePercentages = 100;
  if (Code.SpillBytes)
    Result.Result = {Gain::Possible, AbovePercentages + Code.SpillBytes,
                     formatv("may remove some of {0} bytes of spills on {1}",
                             Code.SpillBytes, Build.Target)};
  else if (Is < Could)
    Result.Result = {Gain::Possible, Could - Is,
                     formatv("may raise the occupancy of {0}% that its "
                             "registers allow on {1}",
                             Is, Build.Target)};
  else if (IsBounded && !K.Open)
    Result.Result = {Gain::Bound, Code.CodeBytes,
                     formatv("tells the optimizer of at most {0} threads, for "
                             "{1} bytes of code on {2}",
                             Threads, Code.CodeBytes, Build.Target)};
  else
    return std::nullopt;
  return Result;
}

std::vector<Advice> subarch::advise(const Project &P,
                                    ArrayRef<Finding> Findings,
                                    ArrayRef<Advice> Tried) {
  std::vector<Advice> All(Tried.begin(), Tried.end());
  std::map<SourcePlace, Gain> ByBound;
  StringSet<> Cured, Missing;
  for (const Advice &Bound : Tried) {
    ByBound[Bound.Place] = Bound.Result;
    Cured.insert(Bound.Symbol);
  }
  for (const Finding &F : Findings) {
    const LaunchFailure &Why = F.Failure;
    // One flag gives every source its image.
    if (F.IsFixed || Why.isRisk() ||
        (Why.Kind == LaunchFailure::Registers && Cured.contains(F.Symbol)) ||
        (Why.Kind == LaunchFailure::NoImage &&
         !Missing.insert(Why.Cure).second))
      continue;
    All.push_back({F.Place,
                   F.Symbol,
                   Why.Cure,
                   {Gain::Cure, 0, "cures a failing launch: " + Why.Cause}});
  }
  for (const ProjectKernel &K : P.kernels())
    for (const KernelBuild *Build : K.Builds) {
      if (!Build->Ours)
        continue;
      if (Build->Own && !K.Source->Compiler.empty())
        if (Gain G = compareBuilds(Build->Target, *Build->Own, *Build->Ours,
                                   stakesOf(K));
            !G.Harm && ByBound[K.place()] < G)
          All.push_back({K.place(), K.Entry->Name,
                         "build its source with Subarch in place of " +
                             K.Source->Compiler,
                         G});
      if (std::optional<Advice> OnMiss =
              Build->Bounded ? std::nullopt : adviseOnMiss(K, *Build))
        All.push_back(*OnMiss);
    }
  sort(All, [](const Advice &A, const Advice &B) {
    return std::tie(B.Result, A.Place, A.Symbol, A.Action) <
           std::tie(A.Result, B.Place, B.Symbol, B.Action);
  });
  constexpr size_t Most = 10;
  std::set<std::pair<SourcePlace, std::string>> Seen;
  erase_if(All, [&](const Advice &Item) {
    return Seen.size() == Most || !Seen.emplace(Item.Place, Item.Action).second;
  });
  return All;
}
