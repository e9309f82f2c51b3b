//===- LaunchArguments.cpp - Proves facts of a launch's arguments ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LaunchArguments.h"
#include "LaunchMarkers.h"
#include "subarch/Compat.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace subarch;

bool subarch::keepsAlignment(const GetElementPtrInst &Step) {
  const DataLayout &Layout = Step.getDataLayout();
  unsigned Bits = Layout.getIndexTypeSizeInBits(Step.getType()),
           Zeros = Log2_32(PointerAlignment);
  compat::VariableOffsets Indices;
  APInt Fixed(Bits, 0);
  return Step.collectOffset(Layout, Bits, Indices, Fixed) &&
         Fixed.countr_zero() >= Zeros && all_of(Indices, [&](auto &Index) {
           return Index.second.countr_zero() +
                      computeKnownBits(Index.first, Layout)
                          .countMinTrailingZeros() >=
                  Zeros;
         });
}

/// Known bits would not do: the real compile may align a variable otherwise.
static bool isAligned(Value &Pointer) {
  SetVector<Value *> Sources;
  Sources.insert(&Pointer);
  for (size_t Next = 0; Next < Sources.size(); ++Next) {
    Value *V = Sources[Next];
    if (auto *Phi = dyn_cast<PHINode>(V))
      Sources.insert(Phi->value_op_begin(), Phi->value_op_end());
    else if (auto *Choice = dyn_cast<SelectInst>(V))
      Sources.insert(Choice->op_begin() + 1, Choice->op_end());
    else if (auto *Step = dyn_cast<GetElementPtrInst>(V);
             Step && keepsAlignment(*Step))
      Sources.insert(Step->getPointerOperand());
    else if (!isa<ConstantPointerNull, UndefValue>(V) &&
             !LaunchMarkers::isAllocation(*V))
      return false;
  }
  return true;
}

ArgumentFacts subarch::proveArguments(const LaunchOperands &Operands,
                                      SizeValues &Sizes) {
  ArgumentFacts Facts;
  for (auto [Argument, Operand] : Operands) {
    if (!Operand || !Argument.isArgument() || isa<UndefValue>(*Operand))
      continue;
    if (Argument.What == LaunchValue::Misalignment) {
      if (isAligned(**Operand))
        Facts.narrow(Argument, ValueRange::exactly(0));
      continue;
    }
    ValueRange Hull = {INT64_MAX, INT64_MIN};
    for (ConstantRange Range : Sizes.at(*Operand)) {
      // A bool is widened to a byte.
      Range = Range.zextOrTrunc(Argument.Bits);
      if (!Range.isEmptySet())
        Hull.join({Range.getSignedMin().getSExtValue(),
                   Range.getSignedMax().getSExtValue()});
    }
    if (!Hull.isEmpty())
      Facts.narrow(Argument, Hull);
  }
  return Facts;
}

/// Takes a small constant off a sum, and returns it.
static int64_t peelAddend(Value *&V) {
  constexpr unsigned SmallBits = 20;
  const APInt *N;
  Value *Rest;
  if (!match(V, m_Add(m_Value(Rest), m_APInt(N))) ||
      !N->isSignedIntN(SmallBits))
    return 0;
  V = Rest;
  return N->getSExtValue();
}

/// The same for a division, and 1 if there is none.
static int64_t peelDivisor(Value *&V) {
  constexpr unsigned SmallBits = 16;
  uint64_t N;
  Value *Rest;
  if (match(V, m_Shr(m_Value(Rest), m_ConstantInt(N))) && N < SmallBits)
    N = uint64_t(1) << N;
  else if (!match(V, m_IDiv(m_Value(Rest), m_ConstantInt(N))))
    return 1;
  if (N < 2 || !isUIntN(SmallBits, N))
    return 1;
  V = Rest;
  return int64_t(N);
}

void subarch::relateGrid(unsigned Axis, Value &Size, uint32_t MaxGrid,
                         const LaunchOperands &Operands, LaunchSite &Site) {
  Value *V = &Size;
  int64_t K = peelAddend(V);
  if (auto *Cut = dyn_cast<TruncInst>(V))
    K += peelAddend(V = Cut->getOperand(0));
  bool IsSigned = match(V, m_CombineOr(m_SDiv(m_Value(), m_Value()),
                                       m_AShr(m_Value(), m_Value())));
  int64_t D = peelDivisor(V), Addend = peelAddend(V);
  if (D == 1)
    Addend += std::exchange(K, 0);
  if ((K != 0 && K != 1) || isa<Constant>(V))
    return;

  for (auto [N, Operand] : Operands) {
    if (!Operand || N.What != LaunchValue::Integer || N.Bits < 32)
      continue;
    int64_t C = Addend;
    if (Value *Passed = *Operand; !match(V, m_ZExtOrSExt(m_Specific(Passed)))) {
      C -= Passed == V ? 0 : peelAddend(Passed);
      if (Passed != V)
        continue;
    }
    ValueRange Range = Site.Arguments.rangeOf(N);
    if (!isInt<32>(Range.Min) || !isInt<32>(Range.Max))
      continue;
    Polynomial Dividend = Polynomial(N) + C,
               Whole =
                   (Polynomial(LaunchValue{LaunchValue::Grid, Axis}) - K) * D;
    // A sum that wraps or is negative only makes the grid larger than it need
    // be, since a size is unsigned.
    Site.Relations.addCondition(Whole + (D - 1) - Dividend);

    // With a signed division such a sum gives a grid that is refused.
    bool IsPositiveIfLegal = (IsSigned || D == 1) && !K && C >= 0 &&
                             V->getType()->isIntegerTy(32) &&
                             MaxGrid <= INT32_MAX;
    if (IsPositiveIfLegal) {
      Site.Relations.addCondition(Dividend - D);
      Site.Relations.addCondition(INT32_MAX - Dividend);
    }
    if (IsPositiveIfLegal ||
        (Range.Min >= std::max<int64_t>(-C, 0) && isInt<32>(Range.Max + C)))
      Site.Relations.addCondition(Dividend - Whole);
  }
}
