//===- Addresses.cpp - Makes accesses to memory cheaper -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Addresses.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace subarch;

SplitAddress::SplitAddress(Value *Address, const DataLayout &Layout)
    : Base(Address) {
  for (;;) {
    auto *Step = dyn_cast<GEPOperator>(Base);
    if (auto *Cast = dyn_cast<AddrSpaceCastInst>(Base))
      Base = Cast->getOperand(0);
    else if (Step && Step->getType()->isPointerTy() &&
             Layout.getIndexTypeSizeInBits(Step->getType()) == 64 &&
             Step->collectOffset(Layout, 64, Indices, Fixed))
      Base = Step->getPointerOperand();
    else
      return;
  }
}

Polynomial SplitAddress::offset(Formulas &Launch) const {
  Polynomial Sum;
  for (const auto &[Index, Scale] : Indices)
    if (Sum.isKnown())
      Sum = Sum + Launch.exact(Index, true) * Scale.getSExtValue();
  return Sum;
}

void subarch::assumeAlignment(Function &Kernel, Formulas &Launch) {
  const DataLayout &Layout = Kernel.getDataLayout();
  // By base, each access and the alignment that it would have.
  DenseMap<Value *, SmallVector<std::pair<Instruction *, Align>>> Accesses;
  for (Instruction &I : instructions(Kernel)) {
    if (!isa<LoadInst, StoreInst>(I) || I.isVolatile())
      continue;
    SplitAddress Address(getLoadStorePointerOperand(&I), Layout);
    unsigned Zeros =
        std::min(Address.Fixed.countr_zero(), Log2_32(PointerAlignment));
    for (const auto &[Index, Scale] : Address.Indices)
      Zeros = std::min(
          Zeros, Scale.countr_zero() +
                     computeKnownBits(Index, Layout).countMinTrailingZeros());
    Accesses[Address.Base].emplace_back(&I, Align(1ULL << Zeros));
  }
  auto Gains = [](const std::pair<Instruction *, Align> &Access) {
    return Access.second > getLoadStoreAlignment(Access.first);
  };
  for (auto [Read, Argument] : Launch.Arguments) {
    auto &Own = Accesses[Read];
    if (Argument.What != LaunchValue::Misalignment || Own.size() < 2 ||
        none_of(Own, Gains) ||
        !Launch.require(0 - Polynomial(Argument), Odds::Always))
      continue;
    for (auto [I, Aligned] : make_filter_range(Own, Gains))
      if (auto *Load = dyn_cast<LoadInst>(I))
        Load->setAlignment(Aligned);
      else
        cast<StoreInst>(I)->setAlignment(Aligned);
  }
}

static Use *addressOf(Instruction &I) {
  return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(I)
             ? &I.getOperandUse(0)
         : isa<StoreInst>(I) ? &I.getOperandUse(1)
                             : nullptr;
}

static bool fits32Bits(const SplitAddress &Address, Formulas &Launch) {
  Polynomial Offset = Address.offset(Launch);
  // Where all threads agree, the address is computed once for the wave.
  return Offset.last(LaunchValue::Local) &&
         Launch.holds(Offset, Odds::Mostly) &&
         Launch.holds(UINT32_MAX - Offset, Odds::Sometimes);
}

void subarch::narrowOffsets(Function &Kernel, Formulas &Launch) {
  constexpr unsigned GlobalMemory = 1;
  SmallVector<std::pair<Use *, SplitAddress>, 0> Accesses;
  Launch.FollowsCounters = true;
  for (Instruction &I : instructions(Kernel)) {
    Use *U = addressOf(I);
    if (!U || U->get()->getType()->getPointerAddressSpace() != GlobalMemory)
      continue;
    SplitAddress Address(*U, Kernel.getDataLayout());
    if (Launch.Arguments.count(Address.Base) &&
        Launch.attempt([&] { return fits32Bits(Address, Launch); }))
      Accesses.emplace_back(U, std::move(Address));
  }
  SmallVector<WeakTrackingVH> Old;
  // The back end must find the parts in the access's own block.
  for (auto &[U, Address] : Accesses) {
    IRBuilder<> B(cast<Instruction>(U->getUser()));
    Value *Offset = nullptr;
    for (auto [Index, Scale] : Address.Indices) {
      if (Value *Narrow; match(Index, m_ZExtOrSExt(m_Value(Narrow))) &&
                         Narrow->getType()->isIntegerTy(32))
        Index = Narrow;
      Value *Part = B.CreateMul(B.CreateSExtOrTrunc(Index, B.getInt32Ty()),
                                B.getInt(Scale.trunc(32)));
      Offset = Offset ? B.CreateAdd(Offset, Part) : Part;
    }
    Value *Base = B.CreateAddrSpaceCast(Address.Base, U->get()->getType());
    Value *Start = B.CreatePtrAdd(Base, B.CreateZExt(Offset, B.getInt64Ty()));
    Old.emplace_back(U->get());
    U->set(Address.Fixed.isZero()
               ? Start
               : B.CreatePtrAdd(Start, B.getInt(Address.Fixed)));
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Old);
}

static bool hasBlockID(Value *V, const LaunchReadMatcher &Matcher,
                       unsigned Depth) {
  auto *I = dyn_cast<Instruction>(V);
  if (std::optional<LaunchRead> Read = I ? Matcher.match(*I) : std::nullopt)
    return Read->What == Quantity::BlockID;
  return Depth && isa_and_nonnull<BinaryOperator>(I) &&
         any_of(I->operands(), [&](Value *Operand) {
           return hasBlockID(Operand, Matcher, Depth - 1);
         });
}

void subarch::keepIndicesWhole(Function &Kernel, Vendor V) {
  LaunchReadMatcher Matcher(*Kernel.getParent(), V);
  auto JoinsVariable = [](User *U) {
    return match(U, m_AddLike(m_Value(), m_Value())) &&
           !isa<Constant>(U->getOperand(1));
  };
  constexpr unsigned Depth = 4;
  for (Instruction &I : instructions(Kernel))
    if (Value *Index; I.getType()->isIntegerTy(32) &&
                      match(&I, m_Add(m_Value(Index), m_ConstantInt())) &&
                      hasBlockID(Index, Matcher, Depth) &&
                      any_of(I.users(), JoinsVariable))
      I.dropPoisonGeneratingFlags();
}

void subarch::signExtendIndices(Function &Kernel) {
  for (Instruction &I : make_early_inc_range(instructions(Kernel)))
    if (Value *Index; match(&I, m_NNegZExt(m_Value(Index))) &&
                      Index->getType()->isIntegerTy(32) &&
                      all_of(I.users(), IsaPred<GetElementPtrInst>)) {
      I.replaceAllUsesWith(IRBuilder<>(&I).CreateSExt(Index, I.getType()));
      I.eraseFromParent();
    }
}
