//===- RecordedFacts.cpp - Launch facts as attributes ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Analysis/Device/RecordedFacts.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace subarch;

static constexpr StringLiteral Prefix = "subarch.";

static FactText recordedText(const Function &F) {
  FactText Text;
  for (Attribute A : F.getAttributes().getFnAttrs())
    if (StringRef Key = A.isStringAttribute() ? A.getKindAsString() : "";
        Key != CheckedKey && Key.consume_front(Prefix))
      Text[Key] = A.getValueAsString();
  return Text;
}

LaunchFacts subarch::recordedFacts(const Function &F) {
  return LaunchFacts::fromText(recordedText(F));
}

void subarch::addFactAttributes(AttrBuilder &Builder,
                                const LaunchFacts &Facts) {
  for (const auto &Entry : Facts.toText())
    Builder.addAttribute((Prefix + Entry.first()).str(), Entry.second);
}

void subarch::eraseRecordedFacts(Function &F) {
  for (const auto &Entry : recordedText(F))
    F.removeFnAttr((Prefix + Entry.first()).str());
}

void subarch::setRecordedFacts(Function &F, const LaunchFacts &Facts) {
  AttrBuilder Attributes(F.getContext());
  addFactAttributes(Attributes, Facts);
  eraseRecordedFacts(F);
  F.addFnAttrs(Attributes);
}

bool subarch::hasRecordedArguments(const Function &F) {
  return F.hasFnAttribute("subarch.arguments") ||
         F.hasFnAttribute("subarch.ranges");
}
