//===- ArgumentFacts.cpp - Values of arguments ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/FactKinds.h"
#include "subarch/Support/JSONReader.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;

ValueRange ArgumentFacts::rangeOf(const LaunchValue &Argument) const {
  auto Found = Arguments.find(Argument);
  return Found == Arguments.end() ? Argument.fullRange() : Found->second;
}

void ArgumentFacts::narrow(const LaunchValue &Argument, ValueRange Range) {
  Range.intersect(rangeOf(Argument));
  if (Range != Argument.fullRange())
    Arguments[Argument] = Range;
}

static ValueRange readRange(const JSONNode &Node) {
  auto Read = [](const JSONNode &N) { return N.integer(INT64_MIN, INT64_MAX); };
  if (!Node.isObject())
    return ValueRange::exactly(Read(Node));
  Node.allowKeys({"min", "max"});
  // IR does not say whether a parameter is signed, so neither end is implied.
  ValueRange Range = {Read(Node.require("min")), Read(Node.require("max"))};
  if (Range.isEmpty())
    Node.fail("min is greater than max");
  return Range;
}

/// An integer's width is left 0, for the kernel's IR to supply.
void ArgumentFacts::readJSON(const JSONNode &Entry) {
  std::optional<JSONNode> List = Entry.find("arguments");
  if (!List)
    return;
  for (const JSONNode &Node : List->elements()) {
    Node.allowKeys({"index", "offset", "value", "align"});
    LaunchValue Argument;
    Argument.Index = Node.require("index").integer(0, UINT16_MAX);
    if (auto Offset = Node.find("offset"))
      Argument.Offset = Offset->integer(0, UINT16_MAX);
    std::optional<JSONNode> Value = Node.find("value"),
                            Align = Node.find("align");
    if (Value.has_value() == Align.has_value())
      return Node.fail("give either 'value', for an integer, or 'align', for "
                       "a pointer");
    if (Align && Align->integer(1, INT32_MAX) % PointerAlignment)
      return Align->fail("expected 16 or a multiple of it; less is of no use");
    Argument.What = Value ? LaunchValue::Integer : LaunchValue::Misalignment;
    narrow(Argument, Value ? readRange(*Value) : ValueRange::exactly(0));
    if (rangeOf(Argument).isEmpty())
      Node.fail("an earlier entry gives this argument another value");
  }
}

/// The constants that start their parameter have a key of their own.
void ArgumentFacts::toText(FactText &Text) const {
  std::map<StringRef, ValueRanges> ByKey;
  for (const auto &[V, Range] : Arguments) {
    bool IsConstant =
        V.What == LaunchValue::Integer && !V.Offset && Range.isExact();
    ByKey[IsConstant ? "arguments" : "ranges"][V] = Range;
  }
  for (const auto &[Key, Ranges] : ByKey)
    Text[Key] = formatRanges(Ranges);
}

void ArgumentFacts::fromText(const FactText &Text) {
  *this = {};
  for (StringRef Key : {"arguments", "ranges"})
    for (const auto &[Argument, Range] : parseRanges(Text.lookup(Key)))
      narrow(Argument, Range);
}

void ArgumentFacts::intersect(const ArgumentFacts &Other) {
  for (const auto &[Argument, Range] : Other.Arguments)
    narrow(Argument, Range);
}

void ArgumentFacts::join(const ArgumentFacts &Other) {
  ArgumentFacts Both;
  for (auto [Argument, Range] : Arguments) {
    Range.join(Other.rangeOf(Argument));
    Both.narrow(Argument, Range);
  }
  *this = std::move(Both);
}

void ArgumentFacts::fold(KnownValues &Known) const {
  Known.Arguments = Arguments;
}

std::string ArgumentFacts::describe() const {
  return Arguments.empty() ? "" : "arguments " + formatRanges(Arguments);
}

void ArgumentFacts::narrowAsWritten(const LaunchValue &V, ValueRange Range) {
  // Large unsigned numbers are negative here, so a range cannot have both.
  int64_t Most = V.fullRange().Max;
  if (Range.Min > Most)
    Range = {SignExtend64(Range.Min, V.Bits), SignExtend64(Range.Max, V.Bits)};
  if (Range.Max <= Most)
    narrow(V, Range);
}
