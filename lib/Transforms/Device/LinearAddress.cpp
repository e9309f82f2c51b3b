//===- LinearAddress.cpp - An address as a sum ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LinearAddress.h"
#include "subarch/Compat.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace subarch;

namespace {

struct Expander {
  void add(const Value &V, uint32_t Scale);
  bool addParts(const Value &V, uint32_t Scale);
  bool addCounter(const PHINode &Counter, uint32_t Scale);

  const DataLayout &Layout;
  const LoopInfo &Loops;
  std::map<const Value *, uint32_t> Terms;
  uint32_t Constant = 0;
  unsigned Budget = 2000;
  /// The counter whose step is being read.
  const PHINode *Opaque = nullptr;
};

} // namespace

static uint32_t lowBits(const APInt &N) {
  return N.sextOrTrunc(32).getZExtValue();
}

bool Expander::addCounter(const PHINode &Counter, uint32_t Scale) {
  const Loop *L = Loops.getLoopFor(Counter.getParent());
  if (Opaque || !L || L->getHeader() != Counter.getParent() ||
      !L->getLoopLatch() || !L->getLoopPredecessor())
    return false;
  Expander Step{Layout, Loops};
  Step.Opaque = &Counter;
  Step.add(*Counter.getIncomingValueForBlock(L->getLoopLatch()), 1);
  if (Step.Terms.size() != 1 || Step.Terms[&Counter] != 1)
    return false;
  Terms[L->getHeader()] += Step.Constant * Scale;
  add(*Counter.getIncomingValueForBlock(L->getLoopPredecessor()), Scale);
  return true;
}

bool Expander::addParts(const Value &V, uint32_t Scale) {
  Value *X, *Y;
  const APInt *N;
  auto *Sum = const_cast<Value *>(&V);
  if (auto *Step = dyn_cast<GEPOperator>(&V)) {
    unsigned Bits = Layout.getIndexTypeSizeInBits(V.getType());
    compat::VariableOffsets Indices;
    APInt Fixed(Bits, 0);
    if (!Step->collectOffset(Layout, Bits, Indices, Fixed))
      return false;
    add(*Step->getPointerOperand(), Scale);
    for (const auto &[Index, Size] : Indices)
      add(*Index, Scale * lowBits(Size));
    Constant += Scale * lowBits(Fixed);
  } else if (Instruction::isCast(Operator::getOpcode(&V)) ||
             isa<FreezeInst>(V)) {
    Value *From = cast<User>(V).getOperand(0);
    if (!From->getType()->isIntOrPtrTy() ||
        Layout.getTypeSizeInBits(From->getType()) < 32)
      return false;
    add(*From, Scale);
  } else if (match(Sum, m_AddLike(m_Value(X), m_Value(Y))) ||
             match(Sum, m_Sub(m_Value(X), m_Value(Y)))) {
    add(*X, Scale);
    add(*Y, Operator::getOpcode(&V) == Instruction::Sub ? -Scale : Scale);
  } else if (match(Sum, m_Mul(m_Value(X), m_APInt(N)))) {
    add(*X, Scale * lowBits(*N));
  } else if (match(Sum, m_Shl(m_Value(X), m_APInt(N))) && N->ult(32)) {
    add(*X, Scale << N->getZExtValue());
  } else if (match(Sum,
                   m_AShr(m_Shl(m_Value(X), m_SpecificInt(32)), m_APInt(N))) &&
             N->ule(32)) {
    // This extends the low half, and scales it.
    add(*X, uint64_t(Scale) << (32 - N->getZExtValue()));
  } else if (match(Sum, m_And(m_Value(X), m_SpecificInt(UINT32_MAX)))) {
    add(*X, Scale);
  } else {
    return isa<PHINode>(V) && addCounter(cast<PHINode>(V), Scale);
  }
  return true;
}

void Expander::add(const Value &V, uint32_t Scale) {
  if (auto *N = dyn_cast<ConstantInt>(&V)) {
    Constant += Scale * lowBits(N->getValue());
    return;
  }
  bool IsWide = V.getType()->isIntOrPtrTy() &&
                Layout.getTypeSizeInBits(V.getType()) >= 32;
  if (IsWide && Budget) {
    --Budget;
    if (addParts(V, Scale))
      return;
  }
  Terms[&V] += Scale;
}

LinearAddress::LinearAddress(const Value &Pointer, const DataLayout &Layout,
                             const LoopInfo &Loops) {
  Expander Sum{Layout, Loops};
  Sum.add(Pointer, 1);
  Constant = int32_t(Sum.Constant);
  for (auto [V, Scale] : Sum.Terms)
    if (Scale)
      Terms[V] = int32_t(Scale);
}
