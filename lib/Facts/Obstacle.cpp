//===- Obstacle.cpp - Puts obstacles into words ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/Obstacle.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;

static constexpr struct {
  StringLiteral Name, Cause, Cure;
  bool IsOfIdentity;
} Rows[] = {
    {"", "", "", false},
#define OBSTACLE(Kind, Cause, Cure) {#Kind, Cause, Cure, false},
#define IDENTITY_OBSTACLE(Kind, Cause) {#Kind, Cause, "make it static", true},
#include "subarch/Facts/Obstacles.def"
};

StringRef Obstacle::name() const { return Rows[Kind].Name; }

Obstacle::Type Obstacle::kindNamed(StringRef Name) {
  const auto *Row = find_if(Rows, [&](auto &R) { return R.Name == Name; });
  return Row == std::end(Rows) ? Stated : Type(Row - Rows);
}

std::string Obstacle::cause() const {
  std::string Where =
      Place.Line ? " at " + Place.str() : " in '" + Function + "'";
  SmallVector<std::string> Parts;
  for (StringRef Part : split(Rows[Kind].Cause, "%s"))
    Parts.push_back(join(split(Part, "%p"), Where));
  return join(Parts, Subject);
}

std::string Obstacle::str(bool HasBound) const {
  const auto &Row = Rows[Kind];
  StringRef Cure = Row.Cure;
  if (HasBound && Cure.consume_back("declare __launch_bounds__"))
    Cure.consume_back(", or ");
  return (Twine(Row.IsOfIdentity ? "its stub must stay shared, since " : "") +
          cause() + (Cure.empty() ? "" : "; ") + Cure)
      .str();
}
