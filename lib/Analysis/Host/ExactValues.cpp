//===- ExactValues.cpp - Hides what compilers may choose ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ExactValues.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace subarch;

/// Clang writes a bit-field by merging it into what its word held. The passes
/// would choose zeros for the bits that were never written.
static bool feedsBitFieldStore(const LoadInst &Load) {
  using namespace PatternMatch;
  const User *Cleared = Load.hasOneUse() ? Load.user_back() : nullptr;
  return Cleared && match(Cleared, m_And(m_Value(), m_ConstantInt())) &&
         any_of(Cleared->users(), [&](const User *Merged) {
           return any_of(Merged->users(), [&](const User *Store) {
             return match(Store, m_Store(m_Or(m_Value(), m_Value()),
                                         m_Specific(Load.getPointerOperand())));
           });
         });
}

/// Rounding, fusing and the bits of a NaN make nearly all floating point vary.
static bool isExact(const Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return !feedsBitFieldStore(*Load);
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (Call && is_contained({Intrinsic::is_constant, Intrinsic::objectsize,
                            Intrinsic::allow_runtime_check, Intrinsic::ctlz,
                            Intrinsic::cttz},
                           Call->getIntrinsicID()))
    return false;
  if (Call && is_contained({Intrinsic::ceil, Intrinsic::floor, Intrinsic::trunc,
                            Intrinsic::round, Intrinsic::fabs},
                           Call->getIntrinsicID()))
    return true;
  return !I.getType()->isFPOrFPVectorTy() ||
         !(Call || isa<BinaryOperator>(I) || isa<CastInst>(I));
}

void subarch::keepOnlyExactValues(Module &M) {
  // An allocation that is removed never fails.
  AttributeMask Allocator;
  Allocator.addAttribute(Attribute::AllocKind);
  Allocator.addAttribute(Attribute::Builtin);
  for (Function &F : M) {
    F.removeFnAttrs(Allocator);
    for (Instruction &I : instructions(F)) {
      if (auto *Call = dyn_cast<CallBase>(&I))
        Call->removeFnAttrs(Allocator);
      // Unoptimized code wraps where these promise that it does not.
      if (isa<OverflowingBinaryOperator>(I))
        I.dropPoisonGeneratingFlags();
      if (auto *Call = dyn_cast<IntrinsicInst>(&I);
          Call && Call->getIntrinsicID() == Intrinsic::abs)
        Call->setArgOperand(1, ConstantInt::getFalse(M.getContext()));
      if (unsigned Bits = I.getType()->getScalarSizeInBits();
          I.isShift() && isPowerOf2_32(Bits))
        I.setOperand(1, IRBuilder<>(&I).CreateAnd(I.getOperand(1), Bits - 1));
      if (isa<FPMathOperator>(I))
        I.copyFastMathFlags(FastMathFlags());
      if (I.use_empty() || isExact(I))
        continue;
      // The input of a cast may be a kernel's address, which must be seen to
      // go.
      SmallVector<Value *, 1> Inputs;
      SmallVector<Type *, 1> Types;
      if (isa<CastInst>(I))
        Types.push_back(Inputs.emplace_back(I.getOperand(0))->getType());
      CallInst *Unknown = IRBuilder<>(&I).CreateCall(
          InlineAsm::get(FunctionType::get(I.getType(), Types, false), "",
                         Inputs.empty() ? "=X" : "=X,X", true),
          Inputs);
      Unknown->setOnlyAccessesInaccessibleMemory();
      Unknown->setDoesNotThrow();
      I.replaceAllUsesWith(Unknown);
    }
  }
}
