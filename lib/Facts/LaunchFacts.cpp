//===- LaunchFacts.cpp - What holds of every launch -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/LaunchFacts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace subarch;

static constexpr StringLiteral OriginNames[] = {"table", "source",   "option",
                                                "file",  "launches", "guard"};

std::string subarch::formatOrigins(unsigned Origins) {
  SmallVector<StringRef> Names;
  for (auto [Bit, Name] : enumerate(OriginNames))
    if (Origins & (1U << Bit))
      Names.push_back(Name);
  return join(Names, ",");
}

unsigned subarch::parseOrigins(StringRef Text) {
  unsigned Origins = 0;
  for (StringRef Word : split(Text, ','))
    for (auto [Bit, Name] : enumerate(OriginNames))
      Origins |= unsigned(Word == Name) << Bit;
  return Origins;
}

LaunchFacts LaunchFacts::forArch(const Arch &A) {
  LaunchFacts Facts;
  Facts.limitTo(A);
  return Facts;
}

void LaunchFacts::intersect(const LaunchFacts &Other) {
  forEachKind([](auto &A, auto &B) { A.intersect(B); }, *this, Other);
  Origins |= Other.Origins;
}

void LaunchFacts::join(const LaunchFacts &Other) {
  forEachKind([](auto &A, auto &B) { A.join(B); }, *this, Other);
  Origins |= Other.Origins;
}

void LaunchFacts::limitTo(const Arch &A) {
  SizeFacts::limitTo(A);
  Origins |= FromTable;
}

void LaunchFacts::forgetArguments() {
  static_cast<ArgumentFacts &>(*this) = {};
  Conditions.clear();
}

KnownValues LaunchFacts::fold(unsigned WarpSize) const {
  KnownValues Known;
  forEachKind([&](auto &Kind) { Kind.fold(Known); }, *this);
  if (WarpSize) {
    Known[{Quantity::WarpSize}] = Interval::exactly(WarpSize);
    Known[{Quantity::LaneID}] = {0, WarpSize - 1};
  }
  return Known;
}

FactText LaunchFacts::toText() const {
  FactText Text = {{"origin", formatOrigins(Origins)}};
  forEachKind([&](auto &Kind) { Kind.toText(Text); }, *this);
  return Text;
}

LaunchFacts LaunchFacts::fromText(const FactText &Text) {
  LaunchFacts Facts;
  forEachKind([&](auto &Kind) { Kind.fromText(Text); }, Facts);
  Facts.Origins = parseOrigins(Text.lookup("origin"));
  return Facts;
}

std::string LaunchFacts::describe() const {
  SmallVector<std::string> Parts;
  forEachKind([&](auto &Kind) { Parts.push_back(Kind.describe()); }, *this);
  erase(Parts, "");
  return llvm::join(Parts, ", ");
}

bool LaunchFacts::saysSame(const LaunchFacts &Other) const {
  bool Same = true;
  forEachKind([&](auto &A, auto &B) { Same &= A.key() == B.key(); }, *this,
              Other);
  return Same;
}

bool LaunchFacts::isImpossible() const {
  if (isEmpty() || (MaxWavesPerEU && MinWavesPerEU > MaxWavesPerEU) ||
      any_of(make_second_range(Arguments), std::mem_fn(&ValueRange::isEmpty)))
    return true;
  if (!Cluster)
    return false;
  // A grid is made of whole clusters.
  for (auto [Size, Axis] : zip(*Cluster, Grid))
    if (!Size || alignTo(Axis.Min, Size) > Axis.Max)
      return true;
  return MaxClusterBlocks && volume(*Cluster) > MaxClusterBlocks;
}

std::string subarch::findBrokenLimit(const LaunchFacts &Facts, const Arch &A) {
  auto Exceeds = [&](const Twine &What, uint64_t Limit) {
    return (What + " exceeds the limit of " + Twine(Limit) + " on " + A.Name)
        .str();
  };
  uint32_t Threads =
      std::max(Facts.Threads.Min, volume(corner(Facts.Block, &Interval::Min)));
  if (Threads > A.MaxThreadsPerBlock)
    return Exceeds("a block of " + Twine(Threads) + " threads",
                   A.MaxThreadsPerBlock);
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    char Name = "xyz"[Axis];
    uint64_t Block = Facts.Block[Axis].Min, Grid = Facts.Grid[Axis].Min;
    if (Block > A.MaxBlock[Axis])
      return Exceeds(formatv("block {0} of {1}", Name, Block),
                     A.MaxBlock[Axis]);
    if (Grid > A.MaxGrid[Axis])
      return Exceeds(formatv("grid {0} of {1}", Name, Grid), A.MaxGrid[Axis]);
    uint64_t Items = Facts.Uniform ? Block * Grid : Block * (Grid - 1) + 1;
    if (A.MaxWorkItems && Items > A.MaxWorkItems)
      return Exceeds(formatv("a grid of {0} work-items along {1}", Items, Name),
                     A.MaxWorkItems);
  }
  if (Facts.Cluster && !A.MaxPortableCluster)
    return formatv("a cluster of {0} blocks needs sm_90 or later, and {1} has "
                   "no clusters",
                   volume(*Facts.Cluster), A.Name);
  return "";
}

bool LaunchFacts::hasDeclaredBound() const {
  // A declared bound may equal the table's, and then only the origin shows it.
  return Origins & (FromSource | FromOption | FromFile) &&
         (Threads.Max < anyArch(Vendor::NVIDIA).MaxThreadsPerBlock ||
          Origins & FromSource);
}
