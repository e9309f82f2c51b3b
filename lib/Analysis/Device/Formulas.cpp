//===- Formulas.cpp - A kernel's integers as polynomials ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formulas.h"
#include "subarch/Compat.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace subarch;

Formulas::Formulas(Function &Kernel, Vendor V, const LaunchFacts &Facts,
                   ArrayRef<LaunchSample> Samples)
    : Assumptions(Facts, Samples), Arguments(findArgumentReads(Kernel)),
      Matcher(*Kernel.getParent(), V), IsUniform(Facts.Uniform) {}

Polynomial Formulas::local(const Local &L) {
  auto Found = find_if(Locals, [&](const Local &Known) {
    return Known.Source == L.Source && Known.Read == L.Read &&
           Known.Divisor == L.Divisor && Known.Most == L.Most;
  });
  LaunchValue Name{LaunchValue::Local, unsigned(Found - Locals.begin())};
  if (Found == Locals.end())
    Locals.push_back(L);
  return Name;
}

Polynomial Formulas::ofRead(LaunchRead Read) {
  Polynomial Block = valueOf({LaunchValue::Block, Read.Axis}),
             Grid = valueOf({LaunchValue::Grid, Read.Axis});
  switch (Read.What) {
  case Quantity::ThreadID:
    return local({0, Block - 1, 1, nullptr, Read});
  case Quantity::BlockID:
    return local({0, Grid - 1, 1, nullptr, Read});
  case Quantity::BlockSize:
    return Block;
  case Quantity::GridSize:
    return Grid;
  case Quantity::LocalSize:
    return IsUniform ? Block : Polynomial::unknown();
  case Quantity::WholeBlocks:
    return IsUniform ? Grid : Polynomial::unknown();
  case Quantity::WorkItems:
    return IsUniform ? Grid * Block : Polynomial::unknown();
  default:
    return Polynomial::unknown();
  }
}

Polynomial Formulas::ofQuotient(Value *Dividend, int64_t Divisor,
                                bool IsSigned) {
  Polynomial P = exact(Dividend, IsSigned);
  return Divisor > 1 && holds(P, Odds::Mostly) ? local({0, P, Divisor})
                                               : Polynomial::unknown();
}

/// A counter that rises to a limit of the launch's is at most that limit, or
/// else is at its start.
Polynomial Formulas::ofCounter(PHINode &Counter) {
  BinaryOperator *Next;
  Value *First, *Step;
  if (!matchSimpleRecurrence(&Counter, Next, First, Step) ||
      Next->getOpcode() != Instruction::Add)
    return Polynomial::unknown();
  BasicBlock *Latch =
      Counter.getIncomingBlock(Counter.getIncomingValue(1) == Next);
  auto *Exit = compat::asConditionalBranch(Latch->getTerminator());
  auto *Test = Exit ? dyn_cast<ICmpInst>(Exit->getCondition()) : nullptr;
  if (!Test || Test->getOperand(0) != Next ||
      Exit->getSuccessor(0) == Exit->getSuccessor(1))
    return Polynomial::unknown();
  ICmpInst::Predicate Goes = Exit->getSuccessor(0) == Counter.getParent()
                                 ? Test->getPredicate()
                                 : Test->getInversePredicate();

  Polynomial Start, Stride, Limit;
  auto IsOfLaunch = [&](Polynomial &P, Value *V) {
    P = wrapped(V);
    return !P.last(LaunchValue::Local) && holds(P, Odds::Mostly);
  };
  // The last condition also makes the three equal to their values.
  bool IsBounded = attempt([&] {
    return IsOfLaunch(Stride, Step) && IsOfLaunch(Limit, Test->getOperand(1)) &&
           holds(Start = wrapped(First), Odds::Mostly) &&
           (ICmpInst::isLT(Goes) || ICmpInst::isLE(Goes) ||
            (Goes == ICmpInst::ICMP_NE && Stride == 1 &&
             holds(Limit - Start - 1, Odds::Mostly))) &&
           holds(
               maxIntN(std::min(Counter.getType()->getIntegerBitWidth(), 62U)) -
                   Start - Stride - Limit,
               Odds::Sometimes);
  });
  return IsBounded ? local({0, Start + Limit, 1, &Counter})
                   : Polynomial::unknown();
}

/// A sum, a difference or a product, given a way to read its operands.
static Polynomial combine(Instruction &I,
                          function_ref<Polynomial(Value *)> Read) {
  Value *Left, *Right;
  uint64_t Shift;
  if (match(&I, m_Shl(m_Value(Left), m_ConstantInt(Shift))) && Shift < 32)
    return Read(Left) * (int64_t(1) << Shift);
  if (!match(&I,
             m_CombineOr(m_AddLike(m_Value(Left), m_Value(Right)),
                         m_CombineOr(m_Sub(m_Value(Left), m_Value(Right)),
                                     m_Mul(m_Value(Left), m_Value(Right))))))
    return Polynomial::unknown();
  Polynomial A = Read(Left), B = A.isKnown() ? Read(Right) : A;
  return I.getOpcode() == Instruction::Mul   ? A * B
         : I.getOpcode() == Instruction::Sub ? A - B
                                             : A + B;
}

Polynomial Formulas::ofInstruction(Instruction &I) {
  Value *X;
  uint64_t N;
  if (std::optional<LaunchRead> Read = Matcher.match(I))
    return ofRead(*Read);
  if (FirstRound && isa<PHINode>(I) && I.getParent() == FirstRound->getHeader())
    return wrapped(cast<PHINode>(I).getIncomingValueForBlock(
        FirstRound->getLoopPredecessor()));
  if (auto *Counter = dyn_cast<PHINode>(&I); Counter && FollowsCounters)
    return ofCounter(*Counter);
  if (match(&I, m_Trunc(m_Value(X))))
    return wrapped(X);
  if (match(&I, m_ZExtOrSExt(m_Value(X))))
    return exact(X, match(&I, m_SExtLike(m_Value())));
  // It is poison that a freeze must not pass on, and flags are what make that.
  if (match(&I, m_Freeze(m_Value(X))))
    return Arguments.count(X) ||
                   (isa<Instruction>(X) && Matcher.match(*cast<Instruction>(X)))
               ? wrapped(X)
               : Polynomial::unknown();
  if (match(&I, m_Shr(m_Value(X), m_ConstantInt(N))) && N < 16)
    return ofQuotient(X, int64_t(1) << N, I.getOpcode() == Instruction::AShr);
  if (match(&I, m_IDiv(m_Value(X), m_ConstantInt(N))) && isUInt<15>(N) &&
      I.getType()->getIntegerBitWidth() >= 16)
    return ofQuotient(X, int64_t(N), I.getOpcode() == Instruction::SDiv);
  // Such masks are what is left of work-items / block * block.
  auto HasZeros = [](const Polynomial &P, int Zeros) {
    return P.isKnown() &&
           all_of(make_second_range(P.terms()),
                  [&](uint64_t Times) { return countr_zero(Times) >= Zeros; });
  };
  if (match(&I, m_And(m_Value(X), m_ConstantInt(N))) && isMask_64(N) &&
      attempt([&] { return HasZeros(wrapped(X), countr_one(N)); }))
    return 0;
  if (match(&I, m_And(m_Value(X), m_ConstantInt(N))) && isShiftedMask_64(N) &&
      N % 2 == 0 && isUInt<62>(N)) {
    Polynomial P = wrapped(X);
    bool ClearsNothing =
        HasZeros(P, countr_zero(N)) && attempt([&] {
          return holds(P, Odds::Mostly) && holds(int64_t(N) - P, Odds::Always);
        });
    return ClearsNothing ? P : Polynomial::unknown();
  }
  return combine(I, [&](Value *V) { return wrapped(V); });
}

Polynomial Formulas::wrapped(Value *V) {
  constexpr unsigned MaxDepth = 16;
  SaveAndRestore Deeper(Depth, Depth + 1);
  unsigned Bits = V->getType()->getScalarSizeInBits();
  if (!V->getType()->isIntegerTy() || Bits < 8 || Bits > 64 ||
      Depth > MaxDepth || !spend())
    return Polynomial::unknown();
  if (auto *N = dyn_cast<ConstantInt>(V))
    return N->getSExtValue();
  if (const auto *Found = Arguments.find(V); Found != Arguments.end())
    return valueOf(Found->second);
  auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return Polynomial::unknown();
  if (Polynomial P = ofInstruction(*I); P.isKnown())
    return P;
  // Such as a lane's number. A looser bound would make a guard fail.
  constexpr uint64_t Small = 1024;
  APInt Most = computeKnownBits(I, I->getDataLayout()).getMaxValue();
  return Most.ult(Small) ? local({0, int64_t(Most.getZExtValue()), 1, I})
                         : Polynomial::unknown();
}

Polynomial Formulas::exact(Value *V, bool IsSigned) {
  constexpr unsigned MaxDepth = 12;
  SaveAndRestore Deeper(Depth, Depth + 1);
  auto *Flagged = dyn_cast<OverflowingBinaryOperator>(V);
  if (auto *N = dyn_cast<ConstantInt>(V); N && !IsSigned)
    return N->getValue().isIntN(63) ? int64_t(N->getZExtValue())
                                    : Polynomial::unknown();
  // Had it wrapped, it would be poison, which any value may stand for.
  if (Polynomial P;
      Flagged && isa<Instruction>(V) && V->getType()->isIntegerTy() &&
      (IsSigned ? Flagged->hasNoSignedWrap() : Flagged->hasNoUnsignedWrap()) &&
      Depth < MaxDepth && spend() && attempt([&] {
        P = combine(*cast<Instruction>(V),
                    [&](Value *Operand) { return exact(Operand, IsSigned); });
        return P.isKnown();
      }))
    return P;

  Polynomial P = wrapped(V);
  if (!P.isKnown())
    return P;
  // A lone argument is its signed value, however large.
  bool IsArgument = Arguments.count(V);
  // Narrower limits than the type's leave room for sums with them.
  int64_t Most =
      maxIntN(std::min(V->getType()->getIntegerBitWidth() + !IsSigned, 62U));
  bool Fits = (IsSigned && IsArgument) ||
              (holds(IsSigned ? P + Most + 1 : P,
                     IsSigned ? Odds::Sometimes : Odds::Mostly) &&
               (IsArgument || holds(Most - P, Odds::Sometimes)));
  return Fits ? P : Polynomial::unknown();
}

bool Formulas::holds(const Polynomial &P, Odds Needed) {
  if (!P.isKnown() || !spend())
    return false;
  std::optional<LaunchValue> X = P.last(LaunchValue::Local);
  if (!X)
    return require(P, Needed);
  // P is Slope * X + Rest, and so is least at one end of X's range.
  Polynomial Slope = P.slope(*X), Rest = P - Slope * *X;
  if (!Slope.isKnown() || Slope.last(LaunchValue::Local) == X)
    return false;
  bool Rises = Slope.terms().rbegin()->second > 0;
  if (!holds(Rises ? Slope : 0 - Slope, Odds::Mostly))
    return false;
  const Local &L = Locals[X->Index];
  if (L.Divisor == 1)
    return holds(Rest + Slope * (Rises ? L.Least : L.Most), Needed);
  // P is an integer, so it is enough that a multiple exceeds that of -1.
  int64_t Slack = L.Divisor - 1;
  return (Rises && attempt([&] { return holds(Rest, Needed); })) ||
         holds(Rest * L.Divisor + Slope * (Rises ? L.Most - Slack : L.Most) +
                   Slack,
               Needed);
}

bool Formulas::isAlways(ICmpInst &Compare, bool Wanted, const Loop *First) {
  SaveAndRestore Round(FirstRound, First);
  ICmpInst::Predicate Test =
      Wanted ? Compare.getPredicate() : Compare.getInversePredicate();
  bool IsSigned = !ICmpInst::isUnsigned(Test);
  Polynomial Left = exact(Compare.getOperand(0), IsSigned);
  if (!Left.isKnown())
    return false;
  Polynomial Excess = Left - exact(Compare.getOperand(1), IsSigned);
  auto Exceeds = [&](const Polynomial &P, int64_t Margin) {
    return attempt([&] { return holds(P - Margin, Odds::Always); });
  };
  if (Test == ICmpInst::ICMP_EQ)
    return Exceeds(Excess, 0) && Exceeds(0 - Excess, 0);
  if (Test == ICmpInst::ICMP_NE)
    return Exceeds(Excess, 1) || Exceeds(0 - Excess, 1);
  return Exceeds(ICmpInst::isGT(Test) || ICmpInst::isGE(Test) ? Excess
                                                              : 0 - Excess,
                 ICmpInst::isStrictPredicate(Test));
}
