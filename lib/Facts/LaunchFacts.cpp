//===- LaunchFacts.cpp - What holds of every launch -----------------------===//

#include "subarch/Facts/LaunchFacts.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace subarch;

std::string Interval::str() const {
  return isExact() ? utostr(Min) : utostr(Min) + ".." + utostr(Max);
}

std::optional<Interval> Interval::parse(StringRef Text) {
  Interval I;
  if (Text.consumeInteger(10, I.Min))
    return std::nullopt;
  I.Max = I.Min;
  if (Text.consume_front("..") ? Text.getAsInteger(10, I.Max) : !Text.empty())
    return std::nullopt;
  if (!I.Min || I.isEmpty())
    return std::nullopt;
  return I;
}

Shape subarch::exactShape(const Dim3 &Sizes) {
  return {Interval::exactly(Sizes[0]), Interval::exactly(Sizes[1]),
          Interval::exactly(Sizes[2])};
}

static Dim3 corner(const Shape &S, uint32_t Interval::*End) {
  return {S[0].*End, S[1].*End, S[2].*End};
}

std::optional<Dim3> subarch::asExact(const Shape &S) {
  if (!all_of(S, [](Interval I) { return I.isExact(); }))
    return std::nullopt;
  return corner(S, &Interval::Min);
}

std::string subarch::formatShape(const Shape &S) {
  return S[0].str() + "," + S[1].str() + "," + S[2].str();
}

std::optional<Shape> subarch::parseShape(StringRef Text) {
  Shape S;
  for (Interval &Axis : S) {
    auto [Head, Tail] = Text.split(',');
    std::optional<Interval> I = Interval::parse(Head);
    if (!I)
      return std::nullopt;
    Axis = *I;
    Text = Tail;
  }
  return Text.empty() ? std::optional(S) : std::nullopt;
}

uint32_t subarch::volume(const Dim3 &Sizes) {
  return SaturatingMultiply(SaturatingMultiply(Sizes[0], Sizes[1]), Sizes[2]);
}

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

std::string subarch::formatArguments(ArrayRef<ArgumentValue> Arguments) {
  return join(
      map_range(
          Arguments,
          [](const ArgumentValue &A) {
            return formatv("{0}:i{1}={2}", A.Index, A.Bits, A.Value).str();
          }),
      ",");
}

std::vector<ArgumentValue> subarch::parseArguments(StringRef Text) {
  std::vector<ArgumentValue> Arguments;
  for (StringRef Item : split(Text, ','))
    if (ArgumentValue A;
        !Item.consumeInteger(10, A.Index) && Item.consume_front(":i") &&
        !Item.consumeInteger(10, A.Bits) && Item.consume_front("=") &&
        to_integer(Item, A.Value, 10))
      Arguments.push_back(A);
  return Arguments;
}

LaunchFacts LaunchFacts::forArch(const Arch &A) {
  LaunchFacts Facts;
  Facts.limitTo(A);
  return Facts;
}

/// Narrows the axes and their product against each other.
void LaunchFacts::tighten() {
  while (!isImpossible()) {
    Shape Before = Block;
    Dim3 Least = corner(Block, &Interval::Min);
    Dim3 Most = corner(Block, &Interval::Max);
    Threads.intersect({volume(Least), volume(Most)});
    for (unsigned Axis = 0; Axis < 3 && !Threads.isEmpty(); ++Axis) {
      unsigned A = (Axis + 1) % 3, B = (Axis + 2) % 3;
      Block[Axis].intersect(
          {uint32_t(divideCeil(Threads.Min, uint64_t(Most[A]) * Most[B])),
           Threads.Max == Interval::Unbounded
               ? Interval::Unbounded
               : uint32_t(Threads.Max / (uint64_t(Least[A]) * Least[B]))});
    }
    if (Block == Before)
      break;
  }
}

/// Upper limits for which 0 means none.
static constexpr uint32_t LaunchFacts::*OptionalLimits[] = {
    &LaunchFacts::MaxClusterBlocks, &LaunchFacts::MaxWavesPerEU};

void LaunchFacts::intersect(const LaunchFacts &Other) {
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Block[Axis].intersect(Other.Block[Axis]);
    Grid[Axis].intersect(Other.Grid[Axis]);
  }
  Threads.intersect(Other.Threads);
  Uniform |= Other.Uniform;
  if (Other.Cluster)
    Cluster = !Cluster || Cluster == Other.Cluster ? Other.Cluster : Dim3{};
  for (uint32_t LaunchFacts::*Limit : OptionalLimits)
    if (!(this->*Limit) || (Other.*Limit && Other.*Limit < this->*Limit))
      this->*Limit = Other.*Limit;
  MinBlocksPerSM = std::max(MinBlocksPerSM, Other.MinBlocksPerSM);
  MinWavesPerEU = std::max(MinWavesPerEU, Other.MinWavesPerEU);
  for (const ArgumentValue &A : Other.Arguments)
    if (!is_contained(Arguments, A))
      Arguments.push_back(A);
  Origins |= Other.Origins;
  tighten();
}

void LaunchFacts::join(const LaunchFacts &Other) {
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Block[Axis].join(Other.Block[Axis]);
    Grid[Axis].join(Other.Grid[Axis]);
  }
  Threads.join(Other.Threads);
  Uniform &= Other.Uniform;
  if (Cluster != Other.Cluster)
    Cluster.reset();
  for (uint32_t LaunchFacts::*Limit : OptionalLimits)
    this->*Limit =
        this->*Limit && Other.*Limit ? std::max(this->*Limit, Other.*Limit) : 0;
  MinBlocksPerSM = std::min(MinBlocksPerSM, Other.MinBlocksPerSM);
  MinWavesPerEU = std::min(MinWavesPerEU, Other.MinWavesPerEU);
  erase_if(Arguments, [&](const ArgumentValue &A) {
    return !is_contained(Other.Arguments, A);
  });
  Origins |= Other.Origins;
}

void LaunchFacts::limitTo(const Arch &A) {
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Block[Axis].intersect(Interval::upTo(A.MaxBlock[Axis]));
    Grid[Axis].intersect(Interval::upTo(A.MaxGrid[Axis]));
  }
  Threads.intersect(Interval::upTo(A.MaxThreadsPerBlock));
  Uniform |= !A.traits().HasPartialBlocks;
  Origins |= FromTable;
  tighten();
  if (!A.MaxWorkItems || isImpossible())
    return;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    uint64_t Least = Block[Axis].Min;
    Grid[Axis].intersect(Interval::upTo(
        Uniform ? A.MaxWorkItems / Least : divideCeil(A.MaxWorkItems, Least)));
  }
}

bool LaunchFacts::isImpossible() const {
  auto IsEmpty = [](Interval I) { return I.isEmpty(); };
  if (Threads.isEmpty() || any_of(Block, IsEmpty) || any_of(Grid, IsEmpty))
    return true;
  if (MaxWavesPerEU && MinWavesPerEU > MaxWavesPerEU)
    return true;
  if (!Cluster)
    return false;
  // A grid is made of whole clusters.
  for (auto [Size, Axis] : zip(*Cluster, Grid))
    if (!Size || alignTo(Axis.Min, Size) > Axis.Max)
      return true;
  return MaxClusterBlocks && volume(*Cluster) > MaxClusterBlocks;
}

bool LaunchFacts::admits(const Dim3 &BlockSize, const Dim3 &GridSize) const {
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (!Block[Axis].contains(BlockSize[Axis]) ||
        !Grid[Axis].contains(GridSize[Axis]))
      return false;
  return Threads.contains(volume(BlockSize));
}

std::string LaunchFacts::describeBlock() const {
  if (asExact(Block))
    return "block " + formatShape(Block);
  if (Threads == Interval())
    return "any block";
  std::string Count =
      Threads.Min == 1 ? "at most " + utostr(Threads.Max) : Threads.str();
  return Count + " threads";
}

bool LaunchFacts::operator==(const LaunchFacts &Other) const {
  auto Rest = [](const LaunchFacts &F) {
    return std::tie(F.Uniform, F.Cluster, F.MaxClusterBlocks, F.MinBlocksPerSM,
                    F.MinWavesPerEU, F.MaxWavesPerEU, F.Arguments, F.Origins);
  };
  return sameSizes(Other) && Rest(*this) == Rest(Other);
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
