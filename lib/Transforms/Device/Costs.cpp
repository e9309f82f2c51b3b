//===- Costs.cpp - Estimates what a kernel costs --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Costs.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace subarch;

static StringRef keyOf(LoopRole Role) {
  return Role == LoopRole::Batches ? "subarch.batches" : "subarch.remainder";
}

void subarch::markLoop(Instruction &Latch, LoopRole Role) {
  LLVMContext &Context = Latch.getContext();
  auto Option = [&](StringRef Name) {
    return MDNode::get(Context, MDString::get(Context, Name));
  };
  Latch.setMetadata(
      LLVMContext::MD_loop,
      makePostTransformationMetadata(
          Context, Latch.getMetadata(LLVMContext::MD_loop),
          {"llvm.loop.unroll.", "subarch."},
          {Option("llvm.loop.unroll.disable"), Option(keyOf(Role))}));
}

bool subarch::isPrivate(const Value *Address) {
  const Value *Object = getUnderlyingObject(Address, 0);
  auto *Parameter = dyn_cast<Argument>(Object);
  return isa<AllocaInst>(Object) ||
         (Parameter && Parameter->getPointeeInMemoryValueType());
}

bool subarch::isGlobalAccess(const Instruction &I) {
  constexpr unsigned GlobalMemory = 1;
  const Value *Address = getLoadStorePointerOperand(&I);
  if (!Address)
    return false;
  const Value *Object = getUnderlyingObject(Address, 0);
  return Object->getType()->getPointerAddressSpace() <= GlobalMemory &&
         !isPrivate(Object);
}

static uint32_t sizeOf(const Instruction &I) {
  // Neither vendor's GPUs have an instruction that divides.
  constexpr uint32_t Division = 20;
  if (I.isIntDivRem() && !isa<Constant>(I.getOperand(1)))
    return Division;
  return !isa<ZExtInst, TruncInst, FreezeInst>(I);
}

/// Counts the loads between two writes whose addresses need no other of them.
static uint32_t bytesInFlight(const BasicBlock &Block) {
  uint32_t Most = 0, Bytes = 0;
  SmallPtrSet<const Value *, 16> Awaited;
  for (const Instruction &I : Block)
    if (I.mayWriteToMemory()) {
      Bytes = 0;
      Awaited.clear();
    } else if (any_of(I.operands(),
                      [&](const Value *V) { return Awaited.contains(V); })) {
      Awaited.insert(&I);
    } else if (isGlobalAccess(I)) {
      Awaited.insert(&I);
      Bytes += I.getDataLayout().getTypeStoreSize(I.getType());
      Most = std::max(Most, Bytes);
    }
  return Most;
}

/// How often a block of \p L is taken to run.
static uint32_t weightOf(const Loop *L) {
  constexpr uint32_t MaxWeight = 256;
  uint32_t Weight = 1;
  for (; L; L = L->getParentLoop())
    if (findOptionMDForLoop(L, keyOf(LoopRole::Remainder)))
      return 0;
    else if (!findOptionMDForLoop(L, keyOf(LoopRole::Batches)))
      Weight = std::min(Weight * BatchRounds, MaxWeight);
  return Weight;
}

Cost subarch::costOf(Function &F) {
  Cost C;
  if (F.hasOptNone())
    return C;
  C.Size = C.Work =
      count_if(F.args(), [](const Argument &A) { return !A.use_empty(); });
  DominatorTree Dominators(F);
  LoopInfo Loops;
  Loops.analyze(Dominators);
  for (const BasicBlock &Block : F) {
    uint32_t Weight = weightOf(Loops.getLoopFor(&Block));
    for (const Instruction &I : Block) {
      C.Size += sizeOf(I);
      C.Work += sizeOf(I) * Weight;
      C.Accesses += isGlobalAccess(I) * Weight;
    }
    C.InFlight = std::max(C.InFlight, bytesInFlight(Block));
  }
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Edges;
  FindFunctionBackedges(F, Edges);
  C.Loops = count_if(make_second_range(Edges), [&](const BasicBlock *Header) {
    return weightOf(Loops.getLoopFor(Header));
  });
  return C;
}
