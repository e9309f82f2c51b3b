//===- Reciprocal.cpp - Division by a multiplier and a shift --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Reciprocal.h"

using namespace llvm;
using namespace subarch;

Reciprocal subarch::createReciprocal(IRBuilder<> &B, Value *D,
                                     Divisor::Dividends Form) {
  Type *T = D->getType(), *Wide = T->getExtendedType();
  unsigned Bits = T->getIntegerBitWidth();
  Value *One = ConstantInt::get(T, 1);
  // The logarithm, rounded up.
  Value *Log =
      B.CreateSub(ConstantInt::get(T, Bits),
                  B.CreateBinaryIntrinsic(Intrinsic::ctlz, B.CreateSub(D, One),
                                          B.getFalse()));
  // The multiplier is 2^(Bits + Shift) / D + 1, without its leading bit.
  Value *Shift = Form == Divisor::Signed
                     ? B.CreateBinaryIntrinsic(Intrinsic::usub_sat, Log, One)
                     : Log;
  Value *Power = B.CreateShl(One, Shift);
  // Whole multiples of D reach only that bit. Without them, the processor needs
  // one division.
  Value *Rest =
      B.CreateSelect(B.CreateICmpUGE(Power, D), B.CreateSub(Power, D), Power);
  Value *Quotient = B.CreateUDiv(B.CreateShl(B.CreateZExt(Rest, Wide), Bits),
                                 B.CreateZExt(D, Wide));
  return {B.CreateAdd(B.CreateTrunc(Quotient, T), One), Shift};
}

Value *subarch::createQuotient(IRBuilder<> &B, Value *X, Reciprocal R,
                               Divisor::Dividends Form) {
  Type *T = X->getType(), *Wide = T->getExtendedType();
  unsigned Bits = T->getIntegerBitWidth();
  bool IsSigned = Form == Divisor::Signed;
  Value *High = B.CreateTrunc(
      B.CreateLShr(B.CreateMul(B.CreateIntCast(X, Wide, IsSigned),
                               B.CreateIntCast(R.Multiplier, Wide, IsSigned)),
                   Bits),
      T);
  switch (Form) {
  case Divisor::NonNegative:
    return B.CreateLShr(B.CreateAdd(High, X), R.Shift);
  case Divisor::Unsigned: {
    // The sum may need one more bit, so it is halved first.
    Value *First = B.CreateZExt(B.CreateIsNotNull(R.Shift), T);
    return B.CreateLShr(
        B.CreateAdd(High, B.CreateLShr(B.CreateSub(X, High), First)),
        B.CreateSub(R.Shift, First));
  }
  case Divisor::Signed:
    return B.CreateAdd(B.CreateAShr(B.CreateAdd(High, X), R.Shift),
                       B.CreateLShr(X, Bits - 1));
  }
  llvm_unreachable("unknown form of dividend");
}
