//===- Branches.cpp - Decides what the launch decides ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Branches.h"
#include "subarch/Compat.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace subarch;

/// Whether a sign or a width matters to what is computed from \p Argument. A
/// seed or a mask has any bits, and is best left alone.
static bool isSize(Value &Argument) {
  constexpr size_t MaxValues = 64;
  bool IsWide = Argument.getType()->isIntegerTy(64);
  SetVector<Value *> Derived;
  Derived.insert(&Argument);
  for (size_t Next = 0; Next < std::min(Derived.size(), MaxValues); ++Next)
    for (User *U : Derived[Next]->users()) {
      auto *Compare = dyn_cast<ICmpInst>(U);
      if (Compare && Compare->isRelational() && (IsWide || Compare->isSigned()))
        return true;
      switch (cast<Instruction>(U)->getOpcode()) {
      case Instruction::GetElementPtr:
        return true;
      case Instruction::SDiv:
      case Instruction::SRem:
        if (U->getOperand(0) == Derived[Next])
          return true;
        break;
      case Instruction::Add:
      case Instruction::Sub:
      case Instruction::Mul:
      case Instruction::Shl:
      case Instruction::SExt:
      case Instruction::Freeze:
        Derived.insert(U);
        break;
      default:
        break;
      }
    }
  return false;
}

static compat::ConditionalBranch *exitOf(Loop &L) {
  BasicBlock *Latch = L.getLoopLatch();
  auto *Exit =
      Latch ? compat::asConditionalBranch(Latch->getTerminator()) : nullptr;
  return Exit && L.isLoopExiting(Latch) && L.getLoopPredecessor() &&
                 isa<ICmpInst>(Exit->getCondition())
             ? Exit
             : nullptr;
}

void subarch::assumeUsualSizes(LoopInfo &Loops, Formulas &Launch) {
  for (auto [Read, Argument] : Launch.Arguments)
    if (Argument.Bits >= 32 && isSize(*Read) &&
        Launch.require(Argument, Odds::Mostly))
      Launch.require(INT32_MAX - Polynomial(Argument), Odds::Sometimes);

  for (Loop *L : Loops.getLoopsInPreorder())
    if (compat::ConditionalBranch *Exit = exitOf(*L))
      for (Value *Limit : cast<User>(Exit->getCondition())->operands()) {
        if (auto *Cast = dyn_cast<CastInst>(Limit))
          Limit = Cast->getOperand(0);
        if (LaunchValue Argument = Launch.Arguments.lookup(Limit);
            Argument.Bits >= 32)
          Launch.require(Polynomial(Argument) - 1, Odds::Mostly);
      }
}

bool subarch::decideBranches(Function &Kernel, LoopInfo &Loops,
                             Formulas &Launch) {
  SmallVector<std::pair<compat::ConditionalBranch *, bool>> Exits;
  for (Loop *L : Loops.getLoopsInPreorder())
    if (compat::ConditionalBranch *Exit = exitOf(*L))
      if (bool Leaves = !L->contains(Exit->getSuccessor(0));
          Launch.attempt([&] {
            return Launch.isAlways(*cast<ICmpInst>(Exit->getCondition()),
                                   Leaves, L);
          }))
        Exits.emplace_back(Exit, Leaves);

  SmallVector<std::pair<ICmpInst *, bool>> Decided;
  for (Instruction &I : instructions(Kernel))
    for (bool Outcome : {true, false})
      if (auto *Compare = dyn_cast<ICmpInst>(&I);
          Compare && Compare->getOperand(0)->getType()->isIntegerTy() &&
          Launch.attempt([&] { return Launch.isAlways(*Compare, Outcome); })) {
        Decided.emplace_back(Compare, Outcome);
        break;
      }

  LLVMContext &Context = Kernel.getContext();
  for (auto [Exit, Outcome] : Exits)
    Exit->setCondition(ConstantInt::getBool(Context, Outcome));
  for (auto [Compare, Outcome] : Decided)
    Compare->replaceAllUsesWith(ConstantInt::getBool(Context, Outcome));
  return !Exits.empty() || !Decided.empty();
}
