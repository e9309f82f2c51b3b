//===- Fold.cpp - Turns launch facts into constants and ranges ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fold.h"
#include "Check.h"
#include "Steps.h"
#include "subarch/Analysis/Device/ArgumentReads.h"
#include "subarch/Analysis/Device/DeviceModule.h"
#include "subarch/Analysis/Device/RecordedFacts.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace subarch;

/// Returns whether \p V changed or is gone.
static bool narrow(Value &V, int64_t Min, int64_t Max) {
  ConstantRange Known = statedRange(V);
  auto Number = [&](int64_t N) {
    return APInt(64, N).sextOrTrunc(Known.getBitWidth());
  };
  ConstantRange Range = Known.intersectWith(
      ConstantRange::getNonEmpty(Number(Min), Number(Max) + 1));
  if (const APInt *Only = Range.getSingleElement()) {
    bool WasUsed = !V.use_empty();
    V.replaceAllUsesWith(ConstantInt::get(V.getType(), *Only));
    if (isa<Argument>(V))
      return WasUsed;
    cast<Instruction>(V).eraseFromParent();
    return true;
  }
  if (Range.isEmptySet() || Range.isFullSet() || !Known.contains(Range))
    return false;

  if (auto *Call = dyn_cast<CallInst>(&V)) {
    // Each read states its range, whatever this release's declaration says.
    Attribute Stated = Call->getAttributes().getRetAttr(Attribute::Range);
    if (Stated.isValid() && Stated.getRange() == Range)
      return false;
    Call->addRangeRetAttr(Range);
    return true;
  }
  if (Range == Known || isa<ExtractValueInst>(V))
    return false;
  if (auto *Parameter = dyn_cast<Argument>(&V))
    Parameter->addAttr(Attribute::get(V.getContext(), Attribute::Range, Range));
  else
    cast<LoadInst>(V).setMetadata(
        LLVMContext::MD_range,
        MDBuilder(V.getContext())
            .createRange(Range.getLower(), Range.getUpper()));
  return true;
}

/// Returns whether that is news.
static bool markAligned(Value &Pointer) {
  LLVMContext &Context = Pointer.getContext();
  auto *Load = dyn_cast<LoadInst>(&Pointer);
  auto *Parameter = dyn_cast<Argument>(&Pointer);
  if (Load && !Load->hasMetadata(LLVMContext::MD_align))
    Load->setMetadata(
        LLVMContext::MD_align,
        MDNode::get(Context,
                    ConstantAsMetadata::get(ConstantInt::get(
                        Type::getInt64Ty(Context), PointerAlignment))));
  else if (Parameter &&
           Parameter->getParamAlign().valueOrOne() < PointerAlignment)
    Parameter->addAttr(
        Attribute::getWithAlignment(Context, Align(PointerAlignment)));
  else
    return false;
  return true;
}

static bool foldArguments(Function &F, const ValueRanges &Known) {
  bool Changed = false;
  for (auto [Read, Argument] : findArgumentReads(F)) {
    auto Found = Known.find(Argument);
    if (Found == Known.end())
      continue;
    auto [Min, Max] = Found->second;
    if (Argument.What == LaunchValue::Misalignment)
      Changed |= !Max && markAligned(*Read);
    else if (!Read->getType()->isIntegerTy(1) || (Min == Max && isUInt<1>(Min)))
      Changed |= narrow(*Read, Min, Max);
  }
  return Changed;
}

/// Some reads are patterns of others, so match them all before folding any.
static ReadMap findReads(Function &F, Vendor V) {
  LaunchReadMatcher Matcher(*F.getParent(), V);
  ReadMap Reads;
  for (Instruction &I : instructions(F))
    if (std::optional<LaunchRead> Read = Matcher.match(I))
      Reads.insert({&I, *Read});
  return Reads;
}

/// Whether \p Values decide a comparison of \p Read with a constant.
static bool decidesComparison(const Value &Read, Interval Values) {
  return any_of(Read.users(), [&](const User *U) {
    if (isa<ZExtInst>(U))
      return decidesComparison(*U, Values);
    auto *Compare = dyn_cast<ICmpInst>(U);
    auto *Limit = Compare ? dyn_cast<ConstantInt>(U->getOperand(1)) : nullptr;
    if (!Limit || !isUIntN(Limit->getBitWidth(), Values.Max))
      return false;
    auto Range =
        ConstantRange::getNonEmpty(APInt(Limit->getBitWidth(), Values.Min),
                                   APInt(Limit->getBitWidth(), Values.Max) + 1);
    return Range.icmp(Compare->getPredicate(), Limit->getValue()) ||
           Range.icmp(Compare->getInversePredicate(), Limit->getValue());
  });
}

/// The stock pipeline may have packed comparisons of reads into a vector, where
/// no pass would see their ranges.
static void unpackComparisons(Function &F, const ReadMap &Reads) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Compare = dyn_cast<ICmpInst>(&I);
    auto *Lanes = dyn_cast<FixedVectorType>(I.getType());
    if (!Compare || !Lanes || !isa<Constant>(I.getOperand(1)))
      continue;
    SmallVector<Value *> Parts;
    for (unsigned Lane = 0; Lane < Lanes->getNumElements(); ++Lane)
      Parts.push_back(findScalarElement(I.getOperand(0), Lane));
    if (!all_of(Parts, [&](Value *Part) {
          return Reads.contains(dyn_cast_or_null<Instruction>(Part));
        }))
      continue;
    IRBuilder<> B(&I);
    Value *All = PoisonValue::get(Lanes);
    for (auto [Lane, Part] : enumerate(Parts))
      All = B.CreateInsertElement(
          All,
          B.CreateICmp(Compare->getPredicate(), Part,
                       B.CreateExtractElement(I.getOperand(1), Lane)),
          Lane);
    I.replaceAllUsesWith(All);
    I.eraseFromParent();
  }
}

LaunchFacts subarch::factsOf(const Function &F, const Arch &A) {
  LaunchFacts Facts = recordedFacts(F);
  Facts.limitTo(A);
  return Facts;
}

bool subarch::gainsFromLimits(Function &F, const Arch &A) {
  LaunchFacts Facts = factsOf(F, A);
  // The table saves a few instructions. In a long function it may as well add
  // a spill, and only proofs and copies are measured for that.
  constexpr unsigned MaxInstructions = 1000;
  if (Facts.Origins == FromTable && F.getInstructionCount() > MaxInstructions)
    return false;
  ReadMap Reads = findReads(F, A.Maker);
  KnownValues Known = Facts.fold(warpSizeOf(F, A));
  return any_of(Reads,
                [&](const auto &Entry) {
                  std::optional<Interval> Values = Known[Entry.second];
                  return Values && (Values->isExact() ||
                                    decidesComparison(*Entry.first, *Values));
                }) ||
         (A.MaxWorkItems && !findWideIndices(F, Reads, Facts).empty());
}

bool subarch::foldReads(Function &F, const Arch &A, FunctionAnalysisManager &AM,
                        bool FoldsSteps) {
  ReadMap Reads = findReads(F, A.Maker);
  if (Reads.empty() && !hasRecordedArguments(F))
    return false;

  LaunchFacts Facts = factsOf(F, A);
  if (Facts.isImpossible())
    return false;
  KnownValues Known = Facts.fold(warpSizeOf(F, A));
  // A check must see what the launch really passed.
  bool Changed = !Known.Arguments.empty() && !hasLaunchCheck(F) &&
                 foldArguments(F, Known.Arguments);
  if (A.MaxWorkItems)
    Changed |= narrowIndices(findWideIndices(F, Reads, Facts));
  unpackComparisons(F, Reads);
  SmallPtrSet<Instruction *, 4> Open;
  if (!FoldsSteps && !F.hasOptNone() && Facts.Origins != FromTable)
    Open = separateSteps(AM.getResult<LoopAnalysis>(F), Reads, Known);
  Changed |= !Open.empty();
  for (auto [I, Read] : Reads)
    if (std::optional<Interval> Values = Known[Read];
        Values && isUIntN(I->getType()->getIntegerBitWidth(), Values->Max))
      Changed |= narrow(*I, Open.contains(I) ? 1 : Values->Min, Values->Max);
  return Changed;
}
