//===- Fold.cpp - Turns launch facts into constants and ranges ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// It runs on each function after inlining and before unrolling, and reads only
// the facts that the annotate pass recorded on that function.
//
//===----------------------------------------------------------------------===//

#include "GlobalIndices.h"
#include "subarch/Analysis/Device/DeviceModule.h"
#include "subarch/Analysis/Device/RecordedFacts.h"
#include "subarch/Transforms/Device/Bounds.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace subarch;

static ConstantRange knownRange(const Instruction &I) {
  ConstantRange Range =
      ConstantRange::getFull(I.getType()->getIntegerBitWidth());
  if (const MDNode *Node = I.getMetadata(LLVMContext::MD_range))
    Range = getConstantRangeFromMetadata(*Node);
  if (auto *Call = dyn_cast<CallInst>(&I))
    if (std::optional<ConstantRange> Attribute = Call->getRange())
      Range = Range.intersectWith(*Attribute);
  return Range;
}

/// Returns whether \p I changed or is gone.
static bool narrow(Instruction &I, Interval Values) {
  ConstantRange Known = knownRange(I);
  unsigned Bits = Known.getBitWidth();
  if (!isUIntN(Bits, Values.Max))
    return false;
  ConstantRange Range = Known.intersectWith(ConstantRange::getNonEmpty(
      APInt(Bits, Values.Min), APInt(Bits, Values.Max) + 1));
  if (const APInt *Only = Range.getSingleElement()) {
    I.replaceAllUsesWith(ConstantInt::get(I.getType(), *Only));
    I.eraseFromParent();
    return true;
  }
  if (Range.isEmptySet() || Range.isFullSet() || !Known.contains(Range))
    return false;

  if (auto *Call = dyn_cast<CallInst>(&I)) {
    // Each read states its range, whatever this release's declaration says.
    Attribute Stated = Call->getAttributes().getRetAttr(Attribute::Range);
    if (Stated.isValid() && Stated.getRange() == Range)
      return false;
    Call->addRangeRetAttr(Range);
    return true;
  }
  if (Range == Known)
    return false;
  I.setMetadata(LLVMContext::MD_range,
                MDBuilder(I.getContext())
                    .createRange(Range.getLower(), Range.getUpper()));
  return true;
}

static bool foldArgument(Function &F, const ArgumentValue &Known) {
  Argument *Parameter =
      Known.Index < F.arg_size() ? F.getArg(Known.Index) : nullptr;
  if (!Parameter || Parameter->use_empty() ||
      !Parameter->getType()->isIntegerTy())
    return false;
  Parameter->replaceAllUsesWith(ConstantInt::get(
      F.getContext(),
      APInt(64, Known.Value)
          .sextOrTrunc(Parameter->getType()->getIntegerBitWidth())));
  return true;
}

PreservedAnalyses FoldPass::run(Function &F, FunctionAnalysisManager &) {
  std::optional<Vendor> V = deviceVendor(*F.getParent());
  const Arch *A = V ? archOf(F, *V) : nullptr;
  if (!A)
    return PreservedAnalyses::all();

  // Some reads are patterns of others, so match them all before folding any.
  LaunchReadMatcher Matcher(*F.getParent(), *V);
  ReadMap Reads;
  for (Instruction &I : instructions(F))
    if (std::optional<LaunchRead> Read = Matcher.match(I))
      Reads.insert({&I, *Read});
  if (Reads.empty() && !hasRecordedArguments(F))
    return PreservedAnalyses::all();

  LaunchFacts Facts = recordedFacts(F);
  Facts.limitTo(*A);
  if (Facts.isImpossible())
    return PreservedAnalyses::all();
  KnownValues Known = Facts.fold(warpSizeOf(F, *A));
  bool Changed = false;
  for (const ArgumentValue &Parameter : Known.Parameters)
    Changed |= foldArgument(F, Parameter);
  if (A->MaxWorkItems)
    Changed |= narrowGlobalIndices(F, Reads, Facts);
  for (auto [I, Read] : Reads)
    if (std::optional<Interval> Values = Known[Read])
      Changed |= narrow(*I, *Values);
  if (!Changed)
    return PreservedAnalyses::all();
  PreservedAnalyses Preserved;
  Preserved.preserveSet<CFGAnalyses>();
  return Preserved;
}
