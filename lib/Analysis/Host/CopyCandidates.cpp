//===- CopyCandidates.cpp - Chooses the copies of a kernel ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CopyCandidates.h"
#include "SampleLaunches.h"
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

/// Keeps the constants. Any other fact is assumed only if device code needs it.
static void addConstants(LaunchFacts &Facts, const ValueRanges &Ranges) {
  for (const auto &[Argument, Range] : Ranges)
    if (Argument.What == LaunchValue::Integer && Range.isExact())
      Facts.narrow(Argument, Range);
}

static void addGuesses(KernelCopy &Copy, const LaunchHint &Hint) {
  constexpr size_t MaxSamples = 64;
  if (Copy.Samples.size() < MaxSamples)
    for (LaunchSample &Sample :
         guessLaunches(Hint.Operands, Hint.Site, *asExact(Copy.Facts.Block)))
      if (!is_contained(Copy.Samples, Sample))
        Copy.Samples.push_back(std::move(Sample));
}

/// Follows \p Copies with one for each block that assumes no constants, to
/// catch near misses.
static void addFallbacks(std::vector<KernelCopy> &Copies, size_t Count) {
  for (size_t I = 0; I < Count; ++I) {
    LaunchFacts General = withSmallGrid(*asExact(Copies[I].Facts.Block));
    if (!(General == Copies[I].Facts))
      Copies.push_back({"", General, "other launches with that block",
                        Copies[I].LeastShared, Copies[I].Samples});
  }
}

/// If most samples of \p Copy have one grid, adds a launch like theirs with
/// each size a little smaller, and one with a single block. A condition that
/// held only by the luck of one input then fails.
static void addNeighbours(KernelCopy &Copy) {
  auto IsUsual = [&](const LaunchSample &Sample) {
    const LaunchValue Grid{LaunchValue::Grid, 0};
    return 2 * size_t(count_if(Copy.Samples,
                               [&](const LaunchSample &Other) {
                                 return Other.Values.at(Grid) ==
                                        Sample.Values.at(Grid);
                               })) >=
           Copy.Samples.size();
  };
  auto Usual = find_if(Copy.Samples, IsUsual);
  if (Usual == Copy.Samples.end())
    return;
  LaunchSample Near{Usual->Values, true}, Least = Near;
  for (auto &[V, N] : Near.Values)
    if (V.What == LaunchValue::Integer && N.Min > 1)
      N = ValueRange::exactly(N.Min - 1);
  for (auto &[V, N] : Least.Values)
    if (V.What == LaunchValue::Grid || V.What == LaunchValue::Integer)
      N = ValueRange::exactly(std::min<int64_t>(N.Min, 1));
  Copy.Samples.insert(Copy.Samples.end(), {Near, Least});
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
    addConstants(Facts, Hint.Site.Arguments.Arguments);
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
    ValueRanges Joined = G.Copy.Facts.Arguments;
    G.Copy.Facts.forgetArguments();
    addConstants(G.Copy.Facts, Joined);
    addGuesses(G.Copy, Hint);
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
  size_t Count = Copies.size();
  if (!SeesAll)
    addFallbacks(Copies, Count);
  for (KernelCopy &Fallback : drop_begin(Copies, Count))
    addNeighbours(Fallback);
  return Copies;
}

/// Draws launches from \p P in proportion to their weights.
static std::vector<LaunchSample>
drawLaunches(const BlockProfile &P, const Dim3 &Block, const StubBody &Stub) {
  constexpr double Count = 16;
  std::vector<LaunchSample> Drawn;
  double Due = 0.5;
  for (const BlockProfile::Sample &Launch : P.Samples) {
    LaunchSample Sample;
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      Sample.Values[{LaunchValue::Block, Axis}] =
          ValueRange::exactly(Block[Axis]);
      Sample.Values[{LaunchValue::Grid, Axis}] =
          ValueRange::exactly(Launch.Fields[Axis]);
    }
    for (auto [V, N] :
         zip(Stub.Values, drop_begin(Launch.Fields, Block.size())))
      Sample.Values[V.Value] = ValueRange::exactly(N);
    Due += Launch.Weight / double(P.Launches) * Count;
    Drawn.resize(size_t(Due), Sample);
  }
  return Drawn;
}

std::vector<KernelCopy>
subarch::copiesForProfile(const std::map<Dim3, BlockProfile> &Blocks,
                          const StubBody &Stub, ArrayRef<LaunchHint> Hints) {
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
  for (const auto &[Launches, Block] : Ranked) {
    ArrayRef<Vote> Fields = Blocks.at(Block).Fields;
    if (!Launches || Launches < LeastShare * Total || !isPlausible(Block))
      continue;
    auto Dominates = [&, Launches = Launches](const Vote &V) {
      return V.Votes >= LeastVotes * Launches;
    };
    LaunchFacts Facts = withSmallGrid(Block);
    for (auto [Axis, V] : zip(Facts.Grid, Fields))
      if (Interval().contains(V.Value) && Dominates(V))
        Axis = Interval::exactly(V.Value);
    for (auto [P, V] : zip(Stub.Values, Fields.drop_front(Facts.Grid.size())))
      if (P.Value.What == LaunchValue::Integer &&
          isIntN(P.Value.Bits, V.Value) && Dominates(V))
        Facts.narrow(P.Value, ValueRange::exactly(V.Value));
    Copies.push_back({"", Facts,
                      formatv("the block of {0} of {1:f0} recorded launches",
                              Launches, Total),
                      0, drawLaunches(Blocks.at(Block), Block, Stub)});
  }
  size_t Count = Copies.size();
  addFallbacks(Copies, Count);
  for (auto [Index, Copy] : enumerate(Copies)) {
    // What held of the recorded input may be an accident of its size.
    if (Index >= Count)
      addNeighbours(Copy);
    if (Copy.Samples.empty())
      for (const LaunchHint &Hint : Hints)
        addGuesses(Copy, Hint);
  }
  return Copies;
}
