//===- ArgumentFacts.cpp - Values of arguments ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/FactKinds.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace subarch;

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

/// A facts file cannot declare any.
void ArgumentFacts::readJSON(const JSONNode &) {}

void ArgumentFacts::toText(FactText &Text) const {
  if (!Arguments.empty())
    Text["arguments"] = formatArguments(Arguments);
}

void ArgumentFacts::fromText(const FactText &Text) {
  Arguments = parseArguments(Text.lookup("arguments"));
}

void ArgumentFacts::intersect(const ArgumentFacts &Other) {
  for (const ArgumentValue &A : Other.Arguments)
    if (!is_contained(Arguments, A))
      Arguments.push_back(A);
}

void ArgumentFacts::join(const ArgumentFacts &Other) {
  erase_if(Arguments, [&](const ArgumentValue &A) {
    return !is_contained(Other.Arguments, A);
  });
}

void ArgumentFacts::fold(KnownValues &Known) const {
  Known.Parameters = Arguments;
}

std::string ArgumentFacts::describe() const {
  return Arguments.empty() ? "" : "arguments " + formatArguments(Arguments);
}
