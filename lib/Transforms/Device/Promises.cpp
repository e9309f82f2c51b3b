//===- Promises.cpp - Takes back what IR promises -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Promises.h"
#include "WarpOrder.h"
#include "subarch/Analysis/Device/LaunchReads.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace subarch;

static AttributeMask promisesOfValues() {
  AttributeMask Mask;
  for (Attribute::AttrKind Kind :
       {Attribute::NoUndef, Attribute::NonNull, Attribute::Range})
    Mask.addAttribute(Kind);
  return Mask;
}

static void dropFromCall(CallBase &Call) {
  AttributeMask Mask = promisesOfValues();
  Call.removeRetAttrs(Mask);
  for (unsigned Index = 0; Index < Call.arg_size(); ++Index)
    Call.removeParamAttrs(Index, Mask);
  if (is_contained({Intrinsic::abs, Intrinsic::ctlz, Intrinsic::cttz},
                   Call.getIntrinsicID()))
    Call.setArgOperand(1, ConstantInt::getFalse(Call.getContext()));
}

static void dropFromInstruction(Instruction &I) {
  if (!isa<FPMathOperator>(I)) {
    I.dropPoisonGeneratingFlags();
  } else if (is_contained(
                 {Instruction::FAdd, Instruction::FSub, Instruction::FMul},
                 I.getOpcode())) {
    // Only fusing stays open. On other operations, flags choose instructions.
    FastMathFlags Flags;
    Flags.setAllowContract(I.hasAllowContract());
    I.copyFastMathFlags(Flags);
  }
  for (unsigned Kind : {LLVMContext::MD_range, LLVMContext::MD_nonnull,
                        LLVMContext::MD_noundef})
    I.setMetadata(Kind, nullptr);
  if (auto *Call = dyn_cast<CallBase>(&I))
    dropFromCall(*Call);
  // Other threads do write to restricted memory during a barrier.
  if (isa<CallBase, FenceInst>(I))
    I.setMetadata(LLVMContext::MD_noalias, nullptr);
  if (MDNode *Loop = I.getMetadata(LLVMContext::MD_loop))
    I.setMetadata(LLVMContext::MD_loop,
                  makePostTransformationMetadata(
                      I.getContext(), Loop, {"llvm.loop.mustprogress"}, {}));
  // A variable that was never set still holds some number.
  if (isa<PHINode, SelectInst>(I))
    for (Use &U : I.operands())
      if (isa<UndefValue>(U) && !isa<PoisonValue>(U) &&
          U->getType()->isIntegerTy())
        U.set(Constant::getNullValue(U->getType()));
}

/// LLVM takes a barrier not to touch a restricted argument. One that is only
/// read keeps its promise, on which the stock build's choice of cache rests.
static void dropRestrict(Function &F) {
  bool Synchronizes = any_of(instructions(F), [](const Instruction &I) {
    auto *Call = dyn_cast<CallBase>(&I);
    return I.isAtomic() || (I.isVolatile() && !isPinned(I)) ||
           (Call && Call->mayHaveSideEffects() && !isa<MemIntrinsic>(Call) &&
            !Call->isLifetimeStartOrEnd());
  });
  for (Argument &Parameter : F.args())
    if (Synchronizes && !Parameter.onlyReadsMemory())
      Parameter.removeAttr(Attribute::NoAlias);
}

/// An object that is accessed as two types gets no benefit of their rules.
static void dropPunnedTypes(Function &F) {
  auto ObjectOf = [](Instruction &I) -> const Value * {
    const Value *Object =
        getUnderlyingObject(getLoadStorePointerOperand(&I), 0);
    return isa<Argument, AllocaInst, GlobalVariable>(Object) ? Object : nullptr;
  };
  auto Tagged = make_filter_range(instructions(F), [](Instruction &I) {
    return isa<LoadInst, StoreInst>(I) && I.hasMetadata(LLVMContext::MD_tbaa);
  });
  DenseMap<const Value *, SmallPtrSet<MDNode *, 2>> Tags;
  for (Instruction &I : Tagged)
    Tags[ObjectOf(I)].insert(I.getMetadata(LLVMContext::MD_tbaa));
  for (Instruction &I : Tagged)
    if (Tags[ObjectOf(I)].size() > 1)
      I.setMetadata(LLVMContext::MD_tbaa, nullptr);
}

/// Both back ends make one instruction of x << n | x >> (32 - n), which rotates
/// by any amount.
static void defineRotation(Instruction &I) {
  Value *X, *Left, *Right;
  if (!match(&I, m_c_Or(m_Shl(m_Value(X), m_Value(Left)),
                        m_LShr(m_Deferred(X), m_Value(Right)))))
    return;
  auto IsRest = [&](Value *Rest, Value *Amount) {
    match(Amount, m_ZExt(m_Value(Amount)));
    return match(Rest, m_ZExtOrSelf(m_Sub(
                           m_SpecificInt(I.getType()->getScalarSizeInBits()),
                           m_Specific(Amount))));
  };
  bool GoesLeft = IsRest(Right, Left);
  if (GoesLeft || IsRest(Left, Right))
    I.replaceAllUsesWith(IRBuilder<>(&I).CreateIntrinsic(
        I.getType(), GoesLeft ? Intrinsic::fshl : Intrinsic::fshr,
        {X, X, GoesLeft ? Left : Right}));
}

static void defineShift(Instruction &Shift, Vendor V) {
  Value *Amount = Shift.getOperand(1);
  Type *T = Shift.getType();
  unsigned Width = T->getScalarSizeInBits();
  if (Shift.use_empty() ||
      computeKnownBits(Amount, Shift.getDataLayout()).getMaxValue().ult(Width))
    return;
  IRBuilder<> B(&Shift);
  Constant *Last = ConstantInt::get(T, Width - 1);
  if (traitsOf(V).WrapsShiftAmounts && isPowerOf2_32(Width)) {
    Shift.setOperand(1, B.CreateAnd(Amount, Last));
    return;
  }
  // PTX clamps the amount, so that all bits go out.
  Instruction *Plain = B.Insert(Shift.clone());
  Shift.replaceAllUsesWith(B.CreateSelect(
      B.CreateICmpULE(Amount, Last), Plain,
      Shift.isArithmeticShift() ? B.CreateAShr(Shift.getOperand(0), Last)
                                : Constant::getNullValue(T)));
  Shift.eraseFromParent();
}

void subarch::dropPromises(Function &F, Vendor V) {
  F.removeFnAttr(Attribute::MustProgress);
  F.removeFnAttr(Attribute::WillReturn);
  for (StringRef Name :
       {"no-infs-fp-math", "no-nans-fp-math", "no-signed-zeros-fp-math"})
    F.removeFnAttr(Name);
  F.removeRetAttrs(promisesOfValues());
  LaunchReadMatcher Matcher(*F.getParent(), V);
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isa<AssumeInst>(I))
      I.eraseFromParent();
    else if (!Matcher.match(I))
      dropFromInstruction(I);
  dropRestrict(F);
  dropPunnedTypes(F);
  for_each(instructions(F), defineRotation);
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (I.isShift())
      defineShift(I, V);
}

static constexpr StringLiteral FillKey = "subarch.fill";

void subarch::fillLocals(Function &F) {
  for (Instruction &I : F.getEntryBlock()) {
    auto *Slot = dyn_cast<AllocaInst>(&I);
    std::optional<TypeSize> Size =
        Slot ? Slot->getAllocationSize(F.getDataLayout()) : std::nullopt;
    if (!Size)
      continue;
    SmallVector<Instruction *> Starts;
    for (User *U : Slot->users())
      if (match(U, m_Intrinsic<Intrinsic::lifetime_start>()))
        Starts.push_back(cast<Instruction>(U));
    if (Starts.empty())
      Starts.push_back(Slot);
    for (Instruction *Start : Starts) {
      IRBuilder<> B(Start->getNextNode());
      B.CreateMemSet(Slot, B.getInt8(0), Size->getFixedValue(),
                     Slot->getAlign())
          ->setMetadata(FillKey, MDNode::get(F.getContext(), {}));
    }
  }
}

void subarch::unfillLocals(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isa<MemSetInst>(I) && I.hasMetadata(FillKey))
      I.eraseFromParent();
}
