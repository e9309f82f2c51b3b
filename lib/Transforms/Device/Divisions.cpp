//===- Divisions.cpp - Division by what the launch fixes ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Divisions.h"
#include "Copies.h"
#include "Transforms/Reciprocal.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace subarch;

static bool isSigned(const Instruction &I) {
  return I.getOpcode() == Instruction::SDiv ||
         I.getOpcode() == Instruction::SRem;
}

static ConstantRange towardZero(const ConstantRange &Range) {
  APInt Zero = APInt::getZero(Range.getBitWidth());
  return ConstantRange::getNonEmpty(APIntOps::smin(Range.getSignedMin(), Zero),
                                    APIntOps::smax(Range.getSignedMax(), Zero) +
                                        1);
}

Divisions::Divisions(Function &Copy, LazyValueInfo &Ranges, Formulas &Launch)
    : Copy(Copy) {
  // Each costs the host a division.
  constexpr size_t MaxDivisors = 6;
  size_t Room = hasRoomFor(Copy, 2 * MaxDivisors) ? MaxDivisors : 0;
  // A quotient or remainder by a positive number lies between 0 and its
  // dividend, which LLVM cannot know yet.
  DenseMap<Value *, ConstantRange> Results;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&Copy))
    for (Instruction &I : *Block) {
      if (!I.isIntDivRem() || isa<Constant>(I.getOperand(1)) ||
          !(I.getType()->isIntegerTy(32) || I.getType()->isIntegerTy(64)))
        continue;
      auto Earlier = Results.find(I.getOperand(0));
      ConstantRange Dividend =
          Earlier != Results.end()
              ? Earlier->second
              : Ranges.getConstantRangeAtUse(I.getOperandUse(0), false)
                    .intersectWith(ConstantRange::fromKnownBits(
                        computeKnownBits(I.getOperand(0), I.getDataLayout()),
                        false));
      Divisor D{{},
                I.getType()->getIntegerBitWidth(),
                Dividend.isAllNonNegative() ? Divisor::NonNegative
                : isSigned(I)               ? Divisor::Signed
                                            : Divisor::Unsigned};
      if (D.Form != Divisor::Unsigned && Dividend.getMinSignedBits() <= 32)
        D.Bits = 32;
      if (!Launch.attempt([&] {
            D.Value = Launch.wrapped(I.getOperand(1));
            return Launch.canPass(D.Value) &&
                   (Divisors.size() < Room || is_contained(Divisors, D)) &&
                   Launch.require(D.Value - 1, Odds::Mostly) &&
                   Launch.require(maxIntN(D.Bits) - D.Value, Odds::Sometimes);
          }))
        continue;
      Found[&I] = D;
      if (!is_contained(Divisors, D))
        Divisors.insert(lower_bound(Divisors, D), D);
      if (D.Form != Divisor::Unsigned && !Dividend.isEmptySet())
        Results.try_emplace(&I, towardZero(Dividend));
    }
}

static Function &withMoreParameters(Function &Old, ArrayRef<Type *> More) {
  SmallVector<Type *> Types(Old.getFunctionType()->params());
  append_range(Types, More);
  Function *New =
      Function::Create(FunctionType::get(Old.getReturnType(), Types, false),
                       Old.getLinkage(), Old.getAddressSpace());
  Old.getParent()->getFunctionList().insert(Old.getIterator(), New);
  New->copyAttributesFrom(&Old);
  New->copyMetadata(&Old, 0);
  Old.clearMetadata();
  New->takeName(&Old);
  New->splice(New->begin(), &Old);
  for (auto [From, To] : zip(Old.args(), New->args())) {
    From.replaceAllUsesWith(&To);
    To.takeName(&From);
  }
  for (Argument &Added : drop_begin(New->args(), Old.arg_size()))
    Added.addAttr(Attribute::NoUndef);
  Old.replaceAllUsesWith(New);
  return *New;
}

Function &Divisions::rewrite() {
  SmallVector<Type *> Types;
  for (const Divisor &D : Divisors)
    Types.append(2, IntegerType::get(Copy.getContext(), D.Bits));
  Function &New = withMoreParameters(Copy, Types);
  for (auto &[I, D] : Found) {
    unsigned First =
        Copy.arg_size() + 2 * (find(Divisors, D) - Divisors.begin());
    IRBuilder<> B(I);
    Type *T = B.getIntNTy(D.Bits);
    Value *X = B.CreateTrunc(I->getOperand(0), T);
    Value *Result = createQuotient(
        B, X, {New.getArg(First), New.getArg(First + 1)}, D.Form);
    if (I->getOpcode() == Instruction::SRem ||
        I->getOpcode() == Instruction::URem)
      Result = B.CreateSub(
          X, B.CreateMul(Result, B.CreateTrunc(I->getOperand(1), T)));
    I->replaceAllUsesWith(
        B.CreateIntCast(Result, I->getType(), D.Form == Divisor::Signed));
    I->eraseFromParent();
  }
  return New;
}
