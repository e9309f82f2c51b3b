//===- CopyAnswer.cpp - The copies that a job has answered with -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CopyAnswer.h"
#include "Check.h"
#include "subarch/Analysis/Device/DeviceModule.h"
#include "subarch/Analysis/Device/RecordedFacts.h"
#include "subarch/Analysis/Diagnostics.h"

using namespace llvm;
using namespace subarch;

static unsigned originsOf(const Function &F) {
  return parseOrigins(F.getFnAttribute("subarch.origin").getValueAsString());
}

CopyAnswer::CopyAnswer(Module &M, const Request &Job) : M(M) {
  if (Job.AnswerPath.empty() ||
      none_of(M, [](const Function &F) { return originsOf(F) & FromGuard; }))
    return;
  if (Error E = JobAnswer::read(Job.AnswerPath).moveInto(Answer)) {
    diagnose(M.getContext(), std::move(E));
    return;
  }
  Path = Job.AnswerPath;
  for (KernelSummary &K : Answer.Built)
    if (!K.Original.empty())
      Copies[K.Name] = &K;
}

void CopyAnswer::assume(Function &Copy, const LaunchFacts &Assumed) {
  KernelSummary &K = *summaryOf(Copy);
  K.Guard.intersect(Assumed);
  K.Facts.intersect(Assumed);
  AttrBuilder Attributes(Copy.getContext());
  addFactAttributes(Attributes, K.Facts);
  eraseRecordedFacts(Copy);
  Copy.addFnAttrs(Attributes);
}

void CopyAnswer::write() {
  if (!Path.empty())
    if (Error E = Answer.write(Path))
      diagnose(M.getContext(), std::move(E));
}

std::optional<LaunchFacts> subarch::factsToUse(const Function &F, Vendor V) {
  if (!(originsOf(F) & ~(FromTable | FromSource)) || F.hasOptNone() ||
      hasLaunchCheck(F) || !archOf(F, V))
    return std::nullopt;
  LaunchFacts Facts = recordedFacts(F);
  Facts.limitTo(*archOf(F, V));
  return Facts.isImpossible() ? std::nullopt : std::optional(Facts);
}
