//===- CopyCandidates.cpp - Chooses the copies of a kernel ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CopyCandidates.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace subarch;

/// \p Block, with any grid whose global index fits 31 bits.
static LaunchFacts withSmallGrid(const Dim3 &Block) {
  LaunchFacts Facts;
  Facts.Block = exactShape(Block);
  for (auto [Axis, Size] : zip(Facts.Grid, Block))
    Axis.Max = INT32_MAX / Size;
  return Facts;
}

static bool isPlausible(const Dim3 &Block) {
  return volume(Block) && any_of(AllVendors, [&](Vendor V) {
           return volume(Block) <= anyArch(V).MaxThreadsPerBlock;
         });
}

/// Follows \p Copies with one for each block alone, to catch near misses.
static void addFallbacks(std::vector<KernelCopy> &Copies, size_t Count) {
  for (size_t I = 0; I < Count; ++I) {
    LaunchFacts General = withSmallGrid(*asExact(Copies[I].Facts.Block));
    if (!(General == Copies[I].Facts))
      Copies.push_back({"", General, "other launches with that block",
                        Copies[I].LeastShared});
  }
}

std::vector<KernelCopy> subarch::copiesForHints(ArrayRef<LaunchHint> Hints,
                                                bool SeesAll) {
  struct Group {
    KernelCopy Copy;
    unsigned Weight = 0;
  };
  std::map<Dim3, Group> Groups;
  auto Add = [&](const LaunchHint &Hint, uint32_t Interval::*End,
                 unsigned Weight) {
    const Shape &Sizes = Hint.Site.Block;
    Dim3 Block = {Sizes[0].*End, Sizes[1].*End, Sizes[2].*End};
    // Axes that share out a block's threads serve x first.
    if (volume(Block) > Hint.Site.MaxThreads)
      Block = {Block[0], Sizes[1].Min, Sizes[2].Min};
    if (!isPlausible(Block))
      return;
    LaunchFacts Facts = withSmallGrid(Block);
    Facts.Arguments = Hint.Arguments;
    for (auto [Axis, Seen] : zip(Facts.Grid, Hint.Site.Grid))
      if (Seen.isExact() && Seen.Min)
        Axis = Seen;
    Group &G = Groups[Block];
    if (G.Weight)
      G.Copy.Facts.join(Facts);
    else
      G.Copy = {"", Facts, "the launch at " + Hint.Site.Place.str(),
                Hint.Site.Shared.Min};
    G.Copy.LeastShared = std::min(G.Copy.LeastShared, Hint.Site.Shared.Min);
    // Between two exact sizes lie others that the guard may as well admit.
    for (auto [Axis, Small] : zip(G.Copy.Facts.Grid, withSmallGrid(Block).Grid))
      if (!Axis.isExact())
        Axis = Small;
    G.Weight += Weight;
  };
  for (const LaunchHint &Hint : Hints) {
    // A clamped size is mostly at its limit, and a swept one starts at its
    // least.
    bool IsExact = asExact(Hint.Site.Block).has_value();
    Add(Hint, &Interval::Max, IsExact && !Hint.IsGuess ? 4 : 2);
    if (!IsExact && Hint.Site.Block[0].Min > 1 &&
        Hint.Site.Block[0].Max != Interval::Unbounded)
      Add(Hint, &Interval::Min, 1);
  }

  std::multimap<unsigned, KernelCopy, std::greater<>> Ranked;
  for (auto &[Block, G] : Groups)
    Ranked.emplace(G.Weight, std::move(G.Copy));
  std::vector<KernelCopy> Copies;
  append_range(Copies, make_second_range(Ranked));
  if (!SeesAll)
    addFallbacks(Copies, Copies.size());
  return Copies;
}

std::vector<KernelCopy>
subarch::copiesForProfile(const std::map<Dim3, BlockProfile> &Blocks,
                          const StubBody &Stub) {
  // A value with a share of 80% always has 60% of the votes; none below 60%
  // has.
  constexpr double LeastShare = 0.1, LeastVotes = 0.6;
  double Total = 0;
  std::multimap<uint64_t, Dim3, std::greater<>> Ranked;
  for (const auto &[Block, P] : Blocks) {
    Total += P.Launches;
    Ranked.emplace(P.Launches, Block);
  }

  std::vector<KernelCopy> Copies;
  bool IsUnanimous = true;
  for (const auto &[Launches, Block] : Ranked) {
    ArrayRef<Vote> Fields = Blocks.at(Block).Fields;
    if (!Launches || Launches < LeastShare * Total || !isPlausible(Block))
      continue;
    auto Dominates = [&, Launches = Launches](const Vote &V) {
      bool Result = V.Votes >= LeastVotes * Launches;
      IsUnanimous &= !Result || V.Votes == Launches;
      return Result;
    };
    LaunchFacts Facts = withSmallGrid(Block);
    for (auto [Axis, V] : zip(Facts.Grid, Fields))
      if (Interval().contains(V.Value) && Dominates(V))
        Axis = Interval::exactly(V.Value);
    for (auto [P, V] : zip(Stub.Integers, Fields.drop_front(Facts.Grid.size())))
      if (isIntN(P.bits(), V.Value) && Dominates(V))
        Facts.Arguments.push_back({P.Index, P.bits(), V.Value});
    Copies.push_back({"", Facts,
                      formatv("the block of {0} of {1:f0} recorded launches",
                              Launches, Total)});
  }
  if (!IsUnanimous)
    addFallbacks(Copies, Copies.size());
  return Copies;
}
