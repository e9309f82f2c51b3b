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

std::string subarch::formatArguments(ArrayRef<ArgumentValue> Arguments) {
  return formatRanges(ArgumentFacts{Arguments}.argumentRanges());
}

std::vector<ArgumentValue> subarch::parseArguments(StringRef Text) {
  ArgumentFacts Facts;
  Facts.fromText({{"arguments", Text.str()}});
  return Facts.Arguments;
}

static LaunchValue placeOf(const ArgumentValue &A) {
  return {LaunchValue::Integer, A.Index, 0, A.Bits};
}

ValueRanges ArgumentFacts::argumentRanges() const {
  ValueRanges All = OtherArguments;
  for (const ArgumentValue &A : Arguments)
    All[placeOf(A)] = ValueRange::exactly(A.Value);
  return All;
}

ValueRange ArgumentFacts::rangeOf(const LaunchValue &Argument) const {
  for (const ArgumentValue &A : Arguments)
    if (placeOf(A) == Argument)
      return ValueRange::exactly(A.Value);
  auto Found = OtherArguments.find(Argument);
  return Found == OtherArguments.end() ? Argument.fullRange() : Found->second;
}

void ArgumentFacts::narrow(const LaunchValue &Argument, ValueRange Range) {
  Range.intersect(rangeOf(Argument));
  erase_if(Arguments, [&](auto &A) { return placeOf(A) == Argument; });
  OtherArguments.erase(Argument);
  ArgumentValue Constant = {Argument.Index, Argument.Bits, Range.Min};
  if (Range.isExact() && placeOf(Constant) == Argument)
    Arguments.insert(lower_bound(Arguments, Constant), Constant);
  else if (Range != Argument.fullRange())
    OtherArguments[Argument] = Range;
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

void ArgumentFacts::toText(FactText &Text) const {
  if (!Arguments.empty())
    Text["arguments"] = formatArguments(Arguments);
  if (!OtherArguments.empty())
    Text["ranges"] = formatRanges(OtherArguments);
}

void ArgumentFacts::fromText(const FactText &Text) {
  *this = {};
  for (StringRef Key : {"arguments", "ranges"})
    for (const auto &[Argument, Range] : parseRanges(Text.lookup(Key)))
      narrow(Argument, Range);
}

void ArgumentFacts::intersect(const ArgumentFacts &Other) {
  for (const auto &[Argument, Range] : Other.argumentRanges())
    narrow(Argument, Range);
}

void ArgumentFacts::join(const ArgumentFacts &Other) {
  ArgumentFacts Both;
  for (auto [Argument, Range] : argumentRanges()) {
    Range.join(Other.rangeOf(Argument));
    Both.narrow(Argument, Range);
  }
  *this = std::move(Both);
}

void ArgumentFacts::fold(KnownValues &Known) const {
  Known.Arguments = argumentRanges();
  Known.Parameters = Arguments;
}

std::string ArgumentFacts::describe() const {
  ValueRanges All = argumentRanges();
  return All.empty() ? "" : "arguments " + formatRanges(All);
}

void ArgumentFacts::narrowAsWritten(const LaunchValue &V, ValueRange Range) {
  // Large unsigned numbers are negative here, so a range cannot have both.
  int64_t Most = V.fullRange().Max;
  if (Range.Min > Most)
    Range = {SignExtend64(Range.Min, V.Bits), SignExtend64(Range.Max, V.Bits)};
  if (Range.Max <= Most)
    narrow(V, Range);
}
