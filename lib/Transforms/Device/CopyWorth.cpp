//===- CopyWorth.cpp - Drops the copies that gained nothing ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CopyWorth.h"
#include "Remarks.h"
#include "subarch/Analysis/Device/DeviceModule.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace subarch;

namespace {

/// A rough measure of a function's code, to compare versions of one kernel.
struct Cost {
  explicit Cost(const Function &F);
  bool beats(const Cost &O, size_t Percent = 0) const {
    return Size * 100 < O.Size * (100 - Percent) || Loops < O.Loops;
  }

  size_t Size = 0, Loops = 0;
};

} // namespace

Cost::Cost(const Function &F) {
  // Neither vendor's GPUs have an instruction that divides.
  constexpr size_t Division = 20;
  for (const Instruction &I : instructions(F))
    Size += I.isIntDivRem() && !isa<Constant>(I.getOperand(1)) ? Division
            : isa<ZExtInst, TruncInst, FreezeInst>(I)          ? 0
                                                               : 1;
  Size += count_if(F.args(), [](const Argument &A) { return !A.use_empty(); });
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Edges;
  FindFunctionBackedges(F, Edges);
  Loops = Edges.size();
}

/// \p Later are the copies of the same kernel that the guard tries after it.
static Obstacle whyDrop(Module &M, const KernelSummary &Copy,
                        const Cost &Original, ArrayRef<KernelSummary> Later) {
  Function &F = *M.getFunction(Copy.Name);
  constexpr size_t WorthItsSize = 2;
  if (Copy.IsOnTrial && !Cost(F).beats(Original, WorthItsSize))
    return Obstacle::NoGain;
  for (const KernelSummary &Next : Later)
    if (Next.Guard.Block == Copy.Guard.Block && !F.hasOptNone() &&
        !Cost(F).beats(Cost(*M.getFunction(Next.Name))))
      return Obstacle::Redundant;
  return Obstacle::None;
}

/// Code without loops executes all that it grows by. A loop that is unrolled in
/// part executes about as much as before, and one that is gone executes less.
static uint32_t allowedLength(const Cost &Copy, const Cost &Original) {
  return Copy.Loops < Original.Loops ? 300 : Copy.Loops ? 125 : 105;
}

/// Returns the summaries of \p Kernel and of those \p Copies that are to stay.
static std::vector<KernelSummary> settleCopies(Module &M, Vendor V,
                                               const KernelSummary &Kernel,
                                               ArrayRef<KernelSummary> Copies) {
  std::vector<KernelSummary> Kept = {Kernel};
  if (Copies.empty())
    return Kept;
  Function &Original = *M.getFunction(
      Kernel.PrivateSymbol.empty() ? Kernel.Name : Kernel.PrivateSymbol);
  Cost Before(Original);
  for (auto [Index, Copy] : enumerate(Copies)) {
    Obstacle Cause = whyDrop(M, Copy, Before, Copies.drop_front(Index + 1));
    remarkOnCopy(Original, *archOf(Original, V), Copy, Cause);
    Function &F = *M.getFunction(Copy.Name);
    if (!Cause) {
      Kept.push_back(Copy);
      Kept.back().Samples.clear();
      Kept.back().MaxPercent = allowedLength(Cost(F), Before);
      continue;
    }
    if (Cause.Kind == Obstacle::NoGain)
      Kept.front().Gainless.push_back({Copy.Name, Copy.Facts.Threads.Max});
    F.eraseFromParent();
  }
  return Kept;
}

void subarch::dropWorthlessCopies(Module &M, Vendor V, JobAnswer &Answer) {
  std::vector<KernelSummary> Built;
  for (ArrayRef<KernelSummary> Rest = Answer.Built; !Rest.empty();) {
    ArrayRef<KernelSummary> Own = Rest.drop_front().take_until(
        [](const KernelSummary &K) { return K.Original.empty(); });
    append_range(Built, settleCopies(M, V, Rest.front(), Own));
    Rest = Rest.drop_front(1 + Own.size());
  }
  Answer.Built = std::move(Built);
}
