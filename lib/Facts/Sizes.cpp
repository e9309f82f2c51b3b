//===- Sizes.cpp - Ranges of sizes ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/Sizes.h"
#include "subarch/Support/JSONReader.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;

std::string Interval::str() const {
  return isExact() ? utostr(Min) : utostr(Min) + ".." + utostr(Max);
}

std::optional<Interval> Interval::parse(StringRef Text, uint32_t Least) {
  Interval I;
  if (Text.consumeInteger(10, I.Min))
    return std::nullopt;
  I.Max = I.Min;
  if (Text.consume_front("..") ? Text.getAsInteger(10, I.Max) : !Text.empty())
    return std::nullopt;
  if (I.Min < Least || I.isEmpty())
    return std::nullopt;
  return I;
}

Shape subarch::exactShape(const Dim3 &Sizes) {
  return {Interval::exactly(Sizes[0]), Interval::exactly(Sizes[1]),
          Interval::exactly(Sizes[2])};
}

Dim3 subarch::corner(const Shape &S, uint32_t Interval::*End) {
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

std::optional<Shape> subarch::parseShape(StringRef Text, uint32_t Least) {
  Shape S;
  for (Interval &Axis : S) {
    auto [Head, Tail] = Text.split(',');
    std::optional<Interval> I = Interval::parse(Head, Least);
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

Interval subarch::readInterval(const JSONNode &Node, uint32_t Least) {
  auto Read = [&](const JSONNode &Number) {
    return Number.integer(Least, Interval::Unbounded);
  };
  if (!Node.isObject())
    return Interval::exactly(Read(Node));
  Node.allowKeys({"min", "max"});
  Interval I;
  if (auto Min = Node.find("min"))
    I.Min = Read(*Min);
  if (auto Max = Node.find("max"))
    I.Max = Read(*Max);
  if (I.isEmpty())
    Node.fail("min is greater than max");
  return I;
}

/// As in dim3, axes that are left out are 1.
Shape subarch::readShape(const JSONNode &Node, uint32_t Least) {
  Shape S = exactShape({1, 1, 1});
  if (!Node.isArray()) {
    S[0] = readInterval(Node, Least);
    return S;
  }
  if (size_t Axes = range_size(Node.elements()); !Axes || Axes > S.size())
    Node.fail("expected one to three axes");
  for (auto [Axis, Size] : zip(S, Node.elements()))
    Axis = readInterval(Size, Least);
  return S;
}

void subarch::readCount(const JSONNode &Object, StringRef Key,
                        uint32_t &Count) {
  if (std::optional<JSONNode> Value = Object.find(Key))
    Count = Value->integer(1, Interval::Unbounded);
}
