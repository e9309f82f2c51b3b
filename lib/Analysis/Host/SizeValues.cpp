//===- SizeValues.cpp - The values that a launch size can take ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SizeValues.h"
#include "subarch/Compat.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/GlobalStatus.h"
#include <numeric>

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

const VariableContents::Writes &
VariableContents::writesTo(GlobalVariable &Variable) {
  auto [Entry, IsNew] = Cache.try_emplace(&Variable);
  Writes &W = Entry->second;
  if (!IsNew || !Variable.hasDefinitiveInitializer())
    return W;
  W.AllKnown = Variable.isConstant();
  GlobalStatus Status;
  if (W.AllKnown || !Variable.hasLocalLinkage() || Variable.hasSection() ||
      GlobalStatus::analyzeGlobal(&Variable, Status))
    return W;
  W.AllKnown = Status.StoredType == GlobalStatus::NotStored ||
               all_of(Variable.users(), [&](User *U) {
                 auto *Store = dyn_cast<StoreInst>(U);
                 auto *N =
                     Store ? dyn_cast<ConstantInt>(U->getOperand(0)) : nullptr;
                 if (!N || N->getType() != Variable.getValueType())
                   return isa<LoadInst>(U);
                 W.Values.push_back(N);
                 return true;
               });
  return W;
}

namespace {

/// The bytes Offset + N * Stride into an object, for any N.
struct Positions {
  Value *Object = nullptr;
  uint64_t Offset = 0;
  uint64_t Stride = 0;
};

} // namespace

static std::optional<Positions> positionsOf(Value *Address,
                                            const DataLayout &Layout) {
  unsigned Bits = Layout.getIndexTypeSizeInBits(Address->getType());
  Positions P;
  uint64_t Steps = 0;
  bool Branches = false;
  SetVector<Value *> Path;
  Path.insert(Address);
  for (size_t Next = 0; Next < Path.size(); ++Next) {
    Value *V = Path[Next];
    if (auto *Step = dyn_cast<GEPOperator>(V)) {
      compat::VariableOffsets Indices;
      APInt Offset(Bits, 0);
      if (!Step->collectOffset(Layout, Bits, Indices, Offset))
        return std::nullopt;
      for (const auto &[Index, Scale] : Indices)
        P.Stride = std::gcd(
            P.Stride,
            Scale.abs().getZExtValue() << std::min(
                computeKnownBits(Index, Layout).countMinTrailingZeros(), 4U));
      P.Offset += Offset.getZExtValue();
      Steps = std::gcd(Steps, Offset.abs().getZExtValue());
      Path.insert(Step->getPointerOperand());
    } else if (auto *Phi = dyn_cast<PHINode>(V)) {
      Branches = true;
      Path.insert(Phi->op_begin(), Phi->op_end());
    } else if (std::exchange(P.Object, V)) {
      return std::nullopt;
    }
  }
  // In a loop, each step may be taken any number of times.
  if (Branches)
    return Positions{P.Object, 0, std::gcd(P.Stride, Steps)};
  return int64_t(P.Offset) < 0 ? std::nullopt : std::optional(P);
}

/// The elements of a local array that is filled with constants and only read,
/// such as the one behind an initializer list.
static std::optional<ValueSet> elementsOf(AllocaInst &Array, Type *Element) {
  const DataLayout &Layout = Array.getDataLayout();
  uint64_t Size = Layout.getTypeStoreSize(Element);
  auto IsElement = [&](Value *Address) {
    std::optional<Positions> P = positionsOf(Address, Layout);
    return P && P->Offset % Size == 0 && P->Stride % Size == 0;
  };
  ValueSet Values;
  SetVector<Value *> Addresses;
  Addresses.insert(&Array);
  for (size_t Next = 0; Next < Addresses.size(); ++Next)
    for (User *U : Addresses[Next]->users()) {
      auto *N =
          isa<StoreInst>(U) ? dyn_cast<ConstantInt>(U->getOperand(0)) : nullptr;
      if (isa<GetElementPtrInst>(U) || isa<PHINode>(U))
        Addresses.insert(U);
      else if (N && N->getType() == Element && IsElement(Addresses[Next]))
        add(Values, N->getValue());
      else if (!(isa<LoadInst>(U) && IsElement(Addresses[Next])) &&
               !isa<ICmpInst>(U) &&
               !cast<Instruction>(U)->isLifetimeStartOrEnd())
        return std::nullopt;
    }
  return Values.empty() ? std::nullopt : std::optional(Values);
}

std::optional<ValueSet> VariableContents::valuesOf(LoadInst &Load) {
  const DataLayout &Layout = Load.getDataLayout();
  std::optional<Positions> P = positionsOf(Load.getPointerOperand(), Layout);
  if (auto *Array = P ? dyn_cast_or_null<AllocaInst>(P->Object) : nullptr;
      Array && Load.isSimple() && Load.getType()->isIntegerTy())
    return elementsOf(*Array, Load.getType());
  auto *Variable = P ? dyn_cast_or_null<GlobalVariable>(P->Object) : nullptr;
  if (!Variable || !Load.isSimple() || !writesTo(*Variable).AllKnown)
    return std::nullopt;
  uint64_t Stride = P->Stride;
  constexpr uint64_t MaxElements = 256;
  uint64_t Size = Layout.getTypeAllocSize(Variable->getValueType());
  if (Stride && Size / Stride > MaxElements)
    return std::nullopt;

  SmallVector<Constant *> Contents = {Variable->getInitializer()};
  append_range(Contents, writesTo(*Variable).Values);
  uint64_t First = Stride ? P->Offset % Stride : P->Offset;
  ValueSet Values;
  for (Constant *Whole : Contents)
    for (uint64_t At = First; At < Size; At += Stride ? Stride : Size) {
      auto *N = dyn_cast_or_null<ConstantInt>(ConstantFoldLoadFromConst(
          Whole, Load.getType(), APInt(64, At), Layout));
      if (!N)
        return std::nullopt;
      add(Values, N->getValue());
    }
  return Values.empty() ? std::nullopt : std::optional(Values);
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
      if (auto *Branch = dyn_cast<BranchInst>(U))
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

ValueSet SizeValues::evaluate(Instruction &I) {
  ValueSet Values;
  if (inputsOf(I).empty()) {
    auto *Load = dyn_cast<LoadInst>(&I);
    if (auto Contents = Load ? Variables.valuesOf(*Load) : std::nullopt)
      return *Contents;
    return {Ranges.getConstantRange(&I, &I, false)};
  }
  if (auto *Phi = dyn_cast<PHINode>(&I)) {
    for (auto [In, From] : zip(Phi->incoming_values(), Phi->blocks()))
      append_range(Values, known(In, *From,
                                 Ranges.getConstantRangeOnEdge(
                                     In, From, Phi->getParent())));
  } else if (isa<SelectInst>(I)) {
    for (const Use &Arm : inputsOf(I))
      append_range(Values, known(Arm));
  } else if (auto *Cast = dyn_cast<CastInst>(&I)) {
    for (const ConstantRange &Range : known(I.getOperandUse(0)))
      Values.push_back(
          Range.castOp(Cast->getOpcode(), I.getType()->getIntegerBitWidth()));
  } else {
    auto *MinMax = dyn_cast<MinMaxIntrinsic>(&I);
    ValueSet Right = known(I.getOperandUse(1));
    for (const ConstantRange &L : known(I.getOperandUse(0)))
      for (const ConstantRange &R : Right)
        add(Values,
            MinMax ? ConstantRange::intrinsic(MinMax->getIntrinsicID(), {L, R})
                   : L.binaryOp(cast<BinaryOperator>(I).getOpcode(), R));
  }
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

ValueSet SizeValues::at(const Use &U) {
  if (auto *I = dyn_cast<Instruction>(U.get()); I && !Solved.contains(I))
    solve(*I);
  return known(U);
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
