//===- Conditions.cpp - Uses how a launch's values relate -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conditions.h"
#include "Addresses.h"
#include "Branches.h"
#include "Divisions.h"
#include "Fold.h"
#include "Hiding.h"
#include "Merge.h"
#include "Simplify.h"
#include "subarch/Analysis/Device/RecordedFacts.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace subarch;

void ConditionUser::withFormulas(function_ref<void(Formulas &)> Step) {
  LaunchFacts Facts = factsOf(*Kernel, A);
  Formulas Launch(*Kernel, A.Maker, Facts,
                  Copy ? ArrayRef(Copy->Samples) : ArrayRef<LaunchSample>());
  Step(Launch);
  if (!Copy)
    return;
  Copy->Built->Assumed.intersect(Launch.assumed());
  Facts = Copy->Facts;
  Facts.intersect(Copy->Built->Assumed);
  setRecordedFacts(*Kernel, Facts);
}

void ConditionUser::decide() {
  bool Changed = false;
  withFormulas([&](Formulas &Launch) {
    Changed = revealDivisions(*Kernel, [&](Instruction &, Use &Divisor) {
      return Launch.attempt([&] {
        Polynomial Value = Launch.wrapped(Divisor);
        unsigned Bits = Divisor->getType()->getIntegerBitWidth();
        return Value.isKnown() && Launch.holds(Value - 1, Odds::Mostly) &&
               Launch.holds(maxIntN(Bits) - Value, Odds::Sometimes);
      });
    });
    LoopInfo &Loops = AM.getResult<LoopAnalysis>(*Kernel);
    assumeUsualSizes(Loops, Launch);
    Changed |= decideBranches(*Kernel, Loops, Launch);
  });
  // Structures have become registers since the last fold, and a copy may have
  // assumed more.
  if (foldReads(*Kernel, A, AM) || Changed)
    simplify(*Kernel, AM);
}

Function &ConditionUser::useReciprocals() {
  std::optional<Divisions> Found;
  withFormulas([&](Formulas &Launch) {
    Found.emplace(*Kernel, AM.getResult<LazyValueAnalysis>(*Kernel), Launch);
  });
  if (Found->Divisors.empty())
    return *Kernel;
  Copy->Built->Divisors = Found->Divisors;
  AM.clear(*Kernel, Kernel->getName());
  std::exchange(Kernel, &Found->rewrite())->eraseFromParent();
  simplify(*Kernel, AM);
  return *Kernel;
}

bool ConditionUser::merge(uint32_t LeastThreads) {
  std::optional<Streams> Found;
  AM.invalidate(*Kernel, PreservedAnalyses::none());
  withFormulas([&](Formulas &Launch) {
    Found = findStreams(*Kernel, A, Launch, LeastThreads, AM);
  });
  if (!Found)
    return false;
  Copy->Built->Merged = Found->Merged;
  size_t Last = Kernel->arg_size() - 2 * Copy->Built->Divisors.size() - 1;
  mergeThreads(*Kernel, *Kernel->getArg(Last), *Found);
  simplify(*Kernel, AM);
  return true;
}

void ConditionUser::rewriteAddresses() {
  withFormulas([&](Formulas &Launch) {
    if (A.traits().MergesOnlyAligned)
      assumeAlignment(*Kernel, Launch);
    if (A.traits().PrefersNarrowOffsets)
      narrowOffsets(*Kernel, Launch);
    else
      signExtendIndices(*Kernel);
  });
  keepIndicesWhole(*Kernel, A.Maker);
}
