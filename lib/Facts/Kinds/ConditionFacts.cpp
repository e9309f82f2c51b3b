//===- ConditionFacts.cpp - How a launch's values relate ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/FactKinds.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;

void ConditionFacts::addCondition(const Polynomial &AtLeastZero) {
  if (AtLeastZero.isKnown() && !is_contained(Conditions, AtLeastZero))
    Conditions.insert(lower_bound(Conditions, AtLeastZero), AtLeastZero);
}

/// A facts file cannot declare any.
void ConditionFacts::readJSON(const JSONNode &) {}

void ConditionFacts::toText(FactText &Text) const {
  if (!Conditions.empty())
    Text["conditions"] =
        llvm::join(map_range(Conditions, std::mem_fn(&Polynomial::str)), ",");
}

void ConditionFacts::fromText(const FactText &Text) {
  Conditions.clear();
  std::string List = Text.lookup("conditions");
  for (StringRef Item : split(List, ','))
    addCondition(Polynomial::parse(Item));
}

void ConditionFacts::intersect(const ConditionFacts &Other) {
  for (const Polynomial &Condition : Other.Conditions)
    addCondition(Condition);
}

void ConditionFacts::join(const ConditionFacts &Other) {
  erase_if(Conditions, [&](const Polynomial &Condition) {
    return !is_contained(Other.Conditions, Condition);
  });
}

/// They narrow no single value. ConditionsPass decides comparisons by them.
void ConditionFacts::fold(KnownValues &) const {}

std::string ConditionFacts::describe() const {
  SmallVector<std::string> Parts;
  for (const Polynomial &Condition : Conditions) {
    std::string Text = Condition.str();
    auto [Added, Taken] = StringRef(Text).split(" - ");
    SmallVector<StringRef> Right(split(Taken.empty() ? "0" : Taken, " - "));
    Parts.push_back(Added.str() + " >= " + llvm::join(Right, " + "));
  }
  return llvm::join(Parts, ", ");
}
