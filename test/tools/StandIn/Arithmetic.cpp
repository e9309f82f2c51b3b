//===- Arithmetic.cpp - What a GPU makes of undefined arithmetic ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arithmetic.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

/// AMD takes the amount modulo the width, and PTX clamps it.
static Value *shift(IRBuilder<> &B, BinaryOperator &I, bool IsAMD) {
  Value *X = I.getOperand(0), *Amount = I.getOperand(1);
  unsigned Width = I.getType()->getScalarSizeInBits();
  Constant *Last = ConstantInt::get(I.getType(), Width - 1);
  if (IsAMD && isPowerOf2_32(Width))
    return B.CreateBinOp(I.getOpcode(), X, B.CreateAnd(Amount, Last));
  Value *Most = B.CreateBinOp(
      I.getOpcode(), X, B.CreateBinaryIntrinsic(Intrinsic::umin, Amount, Last));
  return I.isArithmeticShift()
             ? Most
             : B.CreateSelect(B.CreateICmpUGT(Amount, Last),
                              Constant::getNullValue(I.getType()), Most);
}

/// A divisor of zero gives all ones, as it does under ptxas.
static Value *divide(IRBuilder<> &B, BinaryOperator &I) {
  Type *T = I.getType();
  Value *X = I.getOperand(0), *Divisor = I.getOperand(1);
  Constant *Ones = Constant::getAllOnesValue(T);
  Value *IsZero = B.CreateIsNull(Divisor), *Traps = IsZero;
  if (I.getOpcode() == Instruction::SDiv ||
      I.getOpcode() == Instruction::SRem) {
    Constant *Least =
        ConstantInt::get(T, APInt::getSignMask(T->getScalarSizeInBits()));
    Traps = B.CreateOr(Traps, B.CreateAnd(B.CreateICmpEQ(Divisor, Ones),
                                          B.CreateICmpEQ(X, Least)));
  }
  return B.CreateSelect(
      IsZero, Ones,
      B.CreateBinOp(I.getOpcode(), X,
                    B.CreateSelect(Traps, ConstantInt::get(T, 1), Divisor)));
}

void standin::defineArithmetic(Function &F, bool IsAMD) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    I.dropPoisonGeneratingFlags();
    IRBuilder<> B(&I);
    Value *Defined = nullptr;
    bool IsByVariable =
        isa<BinaryOperator>(I) && !isa<Constant>(I.getOperand(1));
    if (I.isShift() && IsByVariable)
      Defined = shift(B, cast<BinaryOperator>(I), IsAMD);
    else if (I.isIntDivRem() && IsByVariable)
      Defined = divide(B, cast<BinaryOperator>(I));
    else if (isa<FPToSIInst, FPToUIInst>(I))
      Defined = B.CreateIntrinsic(I.getType(),
                                  isa<FPToSIInst>(I) ? Intrinsic::fptosi_sat
                                                     : Intrinsic::fptoui_sat,
                                  {I.getOperand(0)});
    else if (auto *Call = dyn_cast<IntrinsicInst>(&I);
             Call &&
             is_contained({Intrinsic::abs, Intrinsic::ctlz, Intrinsic::cttz},
                          Call->getIntrinsicID()))
      Call->setArgOperand(1, B.getFalse());
    if (Defined) {
      I.replaceAllUsesWith(Defined);
      I.eraseFromParent();
    }
  }
}
