//===- SizeValues.cpp - The values that a launch size can take ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SizeValues.h"
#include "subarch/Compat.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace subarch;

static constexpr size_t MaxRanges = 24;

/// Returns whether \p Set grew.
static bool add(ValueSet &Set, const ConstantRange &Range) {
  if (Range.isEmptySet() ||
      any_of(Set, [&](const ConstantRange &R) { return R.contains(Range); }))
    return false;
  erase_if(Set, [&](const ConstantRange &R) { return Range.contains(R); });
  Set.push_back(Range);
  return true;
}

/// The operands from which evaluate() computes \p I; none for a leaf.
static iterator_range<Use *> inputsOf(Instruction &I) {
  if (isa<PHINode>(I) || isa<BinaryOperator>(I) || isa<TruncInst>(I) ||
      isa<ZExtInst>(I) || isa<SExtInst>(I))
    return I.operands();
  if (isa<SelectInst>(I))
    return drop_begin(I.operands());
  if (auto *MinMax = dyn_cast<MinMaxIntrinsic>(&I))
    return MinMax->args();
  return {I.op_end(), I.op_end()};
}

/// What the branches that dominate \p Block say of \p V. LazyValueInfo forgets
/// them inside an inner loop.
static ConstantRange guardedRange(Value &V, BasicBlock &Block,
                                  const DominatorTree &Dominators) {
  ConstantRange Range =
      ConstantRange::getFull(V.getType()->getIntegerBitWidth());
  if (isa<Constant>(V))
    return Range;
  constexpr size_t MaxUses = 64;
  for (auto [User, Count] : zip(V.users(), seq(MaxUses))) {
    auto *Compare = dyn_cast<ICmpInst>(User);
    auto *Limit =
        Compare ? dyn_cast<ConstantInt>(Compare->getOperand(1)) : nullptr;
    if (!Limit)
      continue;
    ConstantRange IfTrue = ConstantRange::makeExactICmpRegion(
        Compare->getPredicate(), Limit->getValue());
    for (auto *U : Compare->users())
      if (auto *Branch = compat::asConditionalBranch(U))
        for (unsigned Arm : {0, 1})
          if (Dominators.dominates(BasicBlockEdge(Branch->getParent(),
                                                  Branch->getSuccessor(Arm)),
                                   &Block))
            Range = Range.intersectWith(Arm ? IfTrue.inverse() : IfTrue);
  }
  return Range;
}

ValueSet SizeValues::known(Value *V, BasicBlock &Block,
                           ConstantRange Within) const {
  Within = Within.intersectWith(guardedRange(*V, Block, Dominators));
  auto Found = Solved.find(V);
  if (Found == Solved.end())
    return {Within};
  ValueSet Values;
  for (const ConstantRange &Range : Found->second)
    add(Values, Range.intersectWith(Within));
  return Values;
}

ValueSet SizeValues::known(const Use &U) const {
  return known(U.get(), *cast<Instruction>(U.getUser())->getParent(),
               Ranges.getConstantRangeAtUse(U, false));
}

/// The values of \p I, which is no leaf and no phi, given those of its inputs.
static ValueSet compute(Instruction &I,
                        function_ref<ValueSet(const Use &)> ValuesOf) {
  ValueSet Values;
  if (isa<SelectInst>(I)) {
    for (const Use &Arm : inputsOf(I))
      append_range(Values, ValuesOf(Arm));
  } else if (auto *Cast = dyn_cast<CastInst>(&I)) {
    for (const ConstantRange &Range : ValuesOf(I.getOperandUse(0)))
      Values.push_back(
          Range.castOp(Cast->getOpcode(), I.getType()->getIntegerBitWidth()));
  } else {
    auto *MinMax = dyn_cast<MinMaxIntrinsic>(&I);
    ValueSet Right = ValuesOf(I.getOperandUse(1));
    for (const ConstantRange &L : ValuesOf(I.getOperandUse(0)))
      for (const ConstantRange &R : Right)
        add(Values,
            MinMax ? ConstantRange::intrinsic(MinMax->getIntrinsicID(), {L, R})
                   : L.binaryOp(cast<BinaryOperator>(I).getOpcode(), R));
  }
  return Values;
}

ValueSet SizeValues::evaluate(Instruction &I) {
  ValueSet Values;
  if (inputsOf(I).empty()) {
    auto *Load = dyn_cast<LoadInst>(&I);
    auto Contents = Load ? Variables.valuesOf(*Load) : std::nullopt;
    if (!Contents || !all_of(*Contents, IsaPred<ConstantInt>))
      return {Ranges.getConstantRange(&I, &I, false)};
    for (Constant *N : *Contents)
      add(Values, N->getUniqueInteger());
    return Values;
  }
  auto *Phi = dyn_cast<PHINode>(&I);
  if (!Phi)
    return compute(I, [&](const Use &U) { return known(U); });
  for (auto [In, From] : zip(Phi->incoming_values(), Phi->blocks()))
    append_range(Values, known(In, *From,
                               Ranges.getConstantRangeOnEdge(
                                   In, From, Phi->getParent())));
  return Values;
}

/// Iterates from empty sets to a fixed point. An instruction whose set keeps
/// growing settles for the one range that LazyValueInfo has for it.
void SizeValues::solve(Instruction &Root) {
  SetVector<Instruction *> Slice, Pending;
  Slice.insert(&Root);
  for (size_t Next = 0; Next < Slice.size(); ++Next)
    for (Value *Input : inputsOf(*Slice[Next]))
      if (auto *I = dyn_cast<Instruction>(Input); I && !Solved.contains(I))
        Slice.insert(I);
  for (Instruction *I : Slice) {
    Solved.try_emplace(I);
    Pending.insert(I);
  }

  DenseMap<Instruction *, size_t> Additions;
  while (!Pending.empty()) {
    Instruction *I = Pending.pop_back_val();
    size_t &Count = Additions[I];
    if (Count > MaxRanges)
      continue;
    size_t Before = Count;
    for (const ConstantRange &Range : evaluate(*I))
      Count += add(Solved[I], Range);
    if (Count > MaxRanges)
      Solved[I] = {Ranges.getConstantRange(I, I, false)};
    if (Count != Before)
      for (User *U : I->users())
        if (Slice.contains(cast<Instruction>(U)))
          Pending.insert(cast<Instruction>(U));
  }
}

static ValueSet intersect(const ValueSet &Left, const ValueSet &Right) {
  ValueSet Both;
  for (const ConstantRange &L : Left)
    for (const ConstantRange &R : Right)
      add(Both, L.intersectWith(R));
  return Both.size() > MaxRanges ? Left : Both;
}

/// A size may be computed before the branch that limits its inputs, as when a
/// switch on the threads follows their shared memory.
ValueSet SizeValues::underConditionsOf(Instruction &Place, Value &V,
                                       unsigned Depth) {
  ValueSet Values =
      known(&V, *Place.getParent(), Ranges.getConstantRange(&V, &Place, false));
  auto *I = dyn_cast<Instruction>(&V);
  // The inputs of a phi may have changed since it chose.
  if (!I || !Depth || isa<PHINode>(I) || inputsOf(*I).empty())
    return Values;
  return intersect(Values, compute(*I, [&](const Use &U) {
                     return underConditionsOf(Place, *U, Depth - 1);
                   }));
}

ValueSet SizeValues::at(const Use &U) {
  auto *I = dyn_cast<Instruction>(U.get());
  if (!I)
    return known(U);
  if (!Solved.contains(I))
    solve(*I);
  constexpr unsigned Depth = 5;
  return intersect(
      known(U), underConditionsOf(*cast<Instruction>(U.getUser()), *I, Depth));
}

/// A number that \p V, multiplied by all of \p Others, does not exceed. Those
/// are legal sizes. \p IsPositive says that \p V is so even as a signed number.
static uint32_t findDividend(Value *V, bool IsPositive,
                             ArrayRef<Value *> Others, unsigned Depth) {
  using namespace PatternMatch;
  Value *Left, *Right;
  uint32_t Least = UINT32_MAX;
  if (auto *N = dyn_cast<ConstantInt>(V); N && Others.empty())
    return N->getLimitedValue(Least);
  if (!Depth--)
    return Least;
  if (match(V, m_ZExt(m_Value(Left))) || match(V, m_Trunc(m_Value(Left))))
    return findDividend(Left, false, Others, Depth);
  bool IsSigned = IsPositive && match(V, m_SMin(m_Value(Left), m_Value(Right)));
  if (IsSigned || match(V, m_UMin(m_Value(Left), m_Value(Right))))
    return std::min(findDividend(Left, IsSigned, Others, Depth),
                    findDividend(Right, IsSigned, Others, Depth));
  IsSigned = IsPositive && match(V, m_SDiv(m_Value(Left), m_Value(Right)));
  if (!IsSigned && !match(V, m_UDiv(m_Value(Left), m_Value(Right))))
    return Least;
  // A division may be of other widths than the sizes, if that lowers no
  // divisor.
  auto IsDivisor = [&](Value *Size) {
    return Right == Size ||
           (!IsSigned &&
            (match(Size, m_CombineOr(m_ZExt(m_Specific(Right)),
                                     m_Trunc(m_Specific(Right)))) ||
             (match(Right, m_Trunc(m_Specific(Size))) &&
              compat::constantRange(Size, false,
                                    cast<Instruction>(V)->getDataLayout())
                      .getActiveBits() <=
                  Right->getType()->getIntegerBitWidth())));
  };
  SmallVector<Value *> Rest(Others);
  auto *Divisor = find_if(Rest, IsDivisor);
  if (Divisor == Rest.end())
    return Least;
  Rest.erase(Divisor);
  return findDividend(Left, IsSigned, Rest, Depth);
}

uint32_t SizeValues::limitOfProduct(ArrayRef<Value *> Factors) {
  SmallVector<Value *> Others(Factors);
  erase_if(Others, [](Value *V) {
    return PatternMatch::match(V, PatternMatch::m_One());
  });
  uint32_t Least = UINT32_MAX;
  constexpr unsigned Depth = 8;
  for (size_t Turn = 0; Others.size() > 1 && Turn < Others.size(); ++Turn) {
    Least = std::min(Least, findDividend(Others.front(), true,
                                         ArrayRef(Others).drop_front(), Depth));
    std::rotate(Others.begin(), Others.begin() + 1, Others.end());
  }
  return Least;
}

SmallVector<uint64_t> SizeValues::likelyValues(Value &V) {
  constexpr size_t MaxChoices = 64;
  SmallSetVector<uint64_t, 4> Found;
  SetVector<Value *> Choices;
  Choices.insert(&V);
  for (size_t Next = 0; Next < Choices.size(); ++Next) {
    Value *Choice = Choices[Next];
    auto *Load = dyn_cast<LoadInst>(Choice);
    auto Contents = Load ? Variables.valuesOf(*Load) : std::nullopt;
    auto *Variable =
        Load ? dyn_cast<GlobalVariable>(Load->getPointerOperand()) : nullptr;
    if (auto *N = dyn_cast<ConstantInt>(Choice))
      Found.insert(N->getLimitedValue());
    else if (Contents)
      Choices.insert(Contents->begin(), Contents->end());
    else if (Variable && Variable->hasInitializer())
      Choices.insert(Variable->getInitializer());
    else if (auto *I = dyn_cast<Instruction>(Choice);
             I && !isa<BinaryOperator>(I))
      Choices.insert(inputsOf(*I).begin(), inputsOf(*I).end());
    // A search or a sweep moves on from the constants that it starts with.
    else if (I && any_of(I->operands(), [&](Value *Operand) {
               return isa<PHINode>(Operand) && Choices.contains(Operand);
             }))
      return {};
    if (Choices.size() > MaxChoices)
      return {};
  }
  return SmallVector<uint64_t>(Found.getArrayRef());
}

bool SizeValues::isCutFromClamp(Value &V) {
  auto *Cut = dyn_cast<TruncInst>(&V);
  return Cut && all_of(at(Cut->getOperandUse(0)), [&](const ConstantRange &R) {
           return R.getSignedMax().slt(UINT16_MAX);
         });
}

Value *SizeValues::findUnknown(Value &V) {
  SetVector<Value *> Slice;
  Slice.insert(&V);
  for (size_t Next = 0; Next < Slice.size(); ++Next) {
    auto *I = dyn_cast<Instruction>(Slice[Next]);
    auto *Load = dyn_cast_or_null<LoadInst>(I);
    if (I && !inputsOf(*I).empty())
      Slice.insert(inputsOf(*I).begin(), inputsOf(*I).end());
    else if (!isa<Constant>(Slice[Next]) &&
             !(Load && Variables.valuesOf(*Load)))
      return Slice[Next];
  }
  return nullptr;
}
