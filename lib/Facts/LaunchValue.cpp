//===- LaunchValue.cpp - A number that a launch fixes ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/LaunchValue.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace subarch;

static constexpr StringLiteral Axes = "xyz", PointerType = ":ptr%16";

ValueRange LaunchValue::fullRange() const {
  switch (What) {
  case Block:
  case Grid:
    return {1, UINT32_MAX};
  case Integer:
    return Bits ? ValueRange{minIntN(Bits), maxIntN(Bits)} : ValueRange();
  case Misalignment:
    return {0, PointerAlignment - 1};
  case Local:
    return {};
  }
  llvm_unreachable("unknown kind of value");
}

std::string LaunchValue::str() const {
  assert(What != Local && "a thread's own value is never written");
  if (!isArgument())
    return ((What == Block ? "block." : "grid.") + Axes.substr(Index, 1)).str();
  return utostr(Index) + (Offset ? "+" + utostr(Offset) : "") +
         (What == Integer ? ":i" + utostr(Bits) : PointerType.str());
}

std::optional<LaunchValue> LaunchValue::consume(StringRef &Text) {
  for (Kind What : {Block, Grid})
    for (unsigned Axis = 0; Axis < Axes.size(); ++Axis)
      if (LaunchValue Size{What, Axis}; Text.consume_front(Size.str()))
        return Size;
  LaunchValue V;
  if (Text.consumeInteger(10, V.Index) ||
      (Text.consume_front("+") && Text.consumeInteger(10, V.Offset)))
    return std::nullopt;
  if (Text.consume_front(PointerType))
    V.What = Misalignment;
  else if (!Text.consume_front(":i") || Text.consumeInteger(10, V.Bits) ||
           V.Bits > 64)
    return std::nullopt;
  return V;
}

std::string subarch::formatRanges(const ValueRanges &Ranges) {
  SmallVector<std::string> Items;
  for (const auto &[V, Range] : Ranges)
    Items.push_back(V.str() + "=" + itostr(Range.Min) +
                    (Range.isExact() ? "" : ".." + itostr(Range.Max)));
  return join(Items, ",");
}

ValueRanges subarch::parseRanges(StringRef Text) {
  ValueRanges Ranges;
  for (StringRef Item : split(Text, ',')) {
    std::optional<LaunchValue> V = LaunchValue::consume(Item);
    auto [Min, Max] = Item.split("..");
    if (ValueRange Range; V && Min.consume_front("=") &&
                          to_integer(Min, Range.Min, 10) &&
                          to_integer(Max.empty() ? Min : Max, Range.Max, 10))
      Ranges[*V] = Range;
  }
  return Ranges;
}
