//===- SizeFacts.cpp - Facts about block and grid -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/FactKinds.h"
#include "subarch/Support/JSONReader.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;

void SizeFacts::readJSON(const JSONNode &Entry) {
  if (auto Node = Entry.find("block"))
    Block = readShape(*Node);
  if (auto Node = Entry.find("grid"))
    Grid = readShape(*Node);
  readCount(Entry, "max_threads", Threads.Max);
}

void SizeFacts::toText(FactText &Text) const {
  Text["block"] = formatShape(Block);
  Text["grid"] = formatShape(Grid);
  Text["threads"] = Threads.str();
  if (Uniform)
    Text["uniform"] = "";
}

void SizeFacts::fromText(const FactText &Text) {
  Block = parseShape(Text.lookup("block")).value_or(Shape());
  Grid = parseShape(Text.lookup("grid")).value_or(Shape());
  Threads = Interval::parse(Text.lookup("threads")).value_or(Interval());
  Uniform = Text.contains("uniform");
}

bool SizeFacts::isEmpty() const {
  auto IsEmpty = [](Interval I) { return I.isEmpty(); };
  return Threads.isEmpty() || any_of(Block, IsEmpty) || any_of(Grid, IsEmpty);
}

/// Narrows the axes and their product against each other.
void SizeFacts::tighten() {
  while (!isEmpty()) {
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

void SizeFacts::intersect(const SizeFacts &Other) {
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Block[Axis].intersect(Other.Block[Axis]);
    Grid[Axis].intersect(Other.Grid[Axis]);
  }
  Threads.intersect(Other.Threads);
  Uniform |= Other.Uniform;
  tighten();
}

void SizeFacts::join(const SizeFacts &Other) {
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Block[Axis].join(Other.Block[Axis]);
    Grid[Axis].join(Other.Grid[Axis]);
  }
  Threads.join(Other.Threads);
  Uniform &= Other.Uniform;
}

void SizeFacts::limitTo(const Arch &A) {
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Block[Axis].intersect(Interval::upTo(A.MaxBlock[Axis]));
    Grid[Axis].intersect(Interval::upTo(A.MaxGrid[Axis]));
  }
  Threads.intersect(Interval::upTo(A.MaxThreadsPerBlock));
  Uniform |= !A.traits().HasPartialBlocks;
  tighten();
  if (!A.MaxWorkItems || isEmpty())
    return;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    uint64_t Least = Block[Axis].Min;
    Grid[Axis].intersect(Interval::upTo(
        Uniform ? A.MaxWorkItems / Least : divideCeil(A.MaxWorkItems, Least)));
  }
}

void SizeFacts::fold(KnownValues &Known) const {
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Interval B = Block[Axis], G = Grid[Axis];
    Known[{Quantity::ThreadID, Axis}] = {0, B.Max - 1};
    Known[{Quantity::BlockID, Axis}] = {0, G.Max - 1};
    Known[{Quantity::BlockSize, Axis}] = B;
    Known[{Quantity::LocalSize, Axis}] = Uniform ? B : Interval::upTo(B.Max);
    Known[{Quantity::GridSize, Axis}] = G;
    Known[{Quantity::WholeBlocks, Axis}] = {G.Min - !Uniform, G.Max};
    Known[{Quantity::Remainder, Axis}] = {0, Uniform ? 0 : B.Max - 1};
    Known[{Quantity::IsWholeBlock, Axis}] = {Uniform, 1};
    Known[{Quantity::WorkItems, Axis}] = {
        Uniform ? SaturatingMultiply(B.Min, G.Min) : G.Min,
        SaturatingMultiply(B.Max, G.Max)};
  }
}

std::string SizeFacts::describeBlock() const {
  if (asExact(Block))
    return "block " + formatShape(Block);
  if (Threads == Interval())
    return "any block";
  std::string Count =
      Threads.Min == 1 ? "at most " + utostr(Threads.Max) : Threads.str();
  return Count + " threads";
}

std::string SizeFacts::describe() const {
  return describeBlock() +
         (Grid == Shape() ? "" : ", grid " + formatShape(Grid));
}
