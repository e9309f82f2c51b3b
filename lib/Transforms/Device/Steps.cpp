//===- Steps.cpp - Keeps the step of a stride loop unknown ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Steps.h"
#include "subarch/Compat.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace subarch;

namespace {

class StepSeparator {
public:
  StepSeparator(ReadMap &Reads, KnownValues &Known)
      : Reads(Reads), Known(Known) {}

  void visit(Loop &L, PHINode &Counter);

  SmallPtrSet<Instruction *, 4> Open;

private:
  ConstantInt *folded(Value *V, unsigned Depth = 6);
  bool hasFewRounds(Loop &L, PHINode &Counter, Value *Next, const APInt &Step);
  bool findSize(Use &U, SmallVectorImpl<unsigned> &Path);

  ReadMap &Reads;
  KnownValues &Known;
};

} // namespace

static Value *withoutCasts(Value *V) {
  while (auto *Cast = dyn_cast<CastInst>(V))
    V = Cast->getOperand(0);
  return V;
}

/// What \p V would become, or null.
ConstantInt *StepSeparator::folded(Value *V, unsigned Depth) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !I->getType()->isIntegerTy() || !Depth)
    return dyn_cast<ConstantInt>(V);
  if (auto *Read = Reads.find(I); Read != Reads.end()) {
    std::optional<Interval> Values = Known[Read->second];
    return Values && Values->isExact()
               ? ConstantInt::get(cast<IntegerType>(I->getType()), Values->Min)
               : nullptr;
  }
  if (!isa<BinaryOperator, CastInst>(I))
    return nullptr;
  SmallVector<Constant *> Operands;
  for (Value *Operand : I->operands())
    if (!Operands.emplace_back(folded(Operand, Depth - 1)))
      return nullptr;
  return dyn_cast_or_null<ConstantInt>(
      ConstantFoldInstOperands(I, Operands, I->getDataLayout()));
}

bool StepSeparator::hasFewRounds(Loop &L, PHINode &Counter, Value *Next,
                                 const APInt &Step) {
  constexpr uint64_t FewRounds = 8;
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  for (BasicBlock *Block : Exiting) {
    auto *Test = dyn_cast<ICmpInst>(Block->getTerminator()->getOperand(0));
    for (unsigned Side = 0; Test && Side < 2; ++Side) {
      Value *Moving = withoutCasts(Test->getOperand(Side)),
            *Limit = Test->getOperand(1 - Side);
      if ((Moving != &Counter && Moving != Next) ||
          !Limit->getType()->isIntegerTy())
        continue;
      ConstantInt *Fixed = folded(Limit);
      APInt Most =
          Fixed ? Fixed->getValue()
                : compat::constantRange(Limit, false, Block->getDataLayout())
                      .getUnsignedMax();
      if (Most.getLimitedValue() / FewRounds <= Step.getLimitedValue())
        return true;
    }
  }
  return false;
}

/// Finds the operands that lead from a step, which folds, to a size above 1.
bool StepSeparator::findSize(Use &U, SmallVectorImpl<unsigned> &Path) {
  auto *I = dyn_cast<Instruction>(U.get());
  if (!I)
    return false;
  Path.push_back(U.getOperandNo());
  if (auto *Read = Reads.find(I);
      Read != Reads.end() ? Read->second.What != Quantity::WarpSize &&
                                folded(I)->getValue().ugt(1)
                          : any_of(I->operands(), [&](Use &Next) {
                              return findSize(Next, Path);
                            }))
    return true;
  Path.pop_back();
  return false;
}

void StepSeparator::visit(Loop &L, PHINode &Counter) {
  auto *Next = dyn_cast<Instruction>(
      withoutCasts(Counter.getIncomingValueForBlock(L.getLoopLatch())));
  if (!Next || Next->getNumOperands() != 2 ||
      !is_contained(
          {unsigned(Instruction::Add), unsigned(Instruction::GetElementPtr)},
          Next->getOpcode()))
    return;
  unsigned Side = withoutCasts(Next->getOperand(0)) == &Counter;
  ConstantInt *Step = folded(Next->getOperand(Side));
  SmallVector<unsigned> Path;
  if (withoutCasts(Next->getOperand(1 - Side)) != &Counter || !Step ||
      hasFewRounds(L, Counter, Next, Step->getValue()) ||
      !findSize(Next->getOperandUse(Side), Path))
    return;

  Instruction *Last = Next;
  for (unsigned Operand : Path) {
    auto *I = cast<Instruction>(Last->getOperand(Operand));
    if (!I->hasOneUse()) {
      Instruction *Own = I->clone();
      Own->insertInto(I->getParent(), I->getIterator());
      Last->setOperand(Operand, Own);
      if (auto *Read = Reads.find(I); Read != Reads.end())
        Reads.insert({Own, LaunchRead(Read->second)});
      I = Own;
    }
    Last = I;
  }
  Open.insert(Last);
}

SmallPtrSet<Instruction *, 4>
subarch::separateSteps(LoopInfo &Loops, ReadMap &Reads, KnownValues &Known) {
  StepSeparator Separator(Reads, Known);
  for (Loop *L : Loops.getLoopsInPreorder())
    if (L->getLoopLatch())
      for (PHINode &Counter : L->getHeader()->phis())
        Separator.visit(*L, Counter);
  return Separator.Open;
}
