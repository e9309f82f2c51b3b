//===- Batches.cpp - Asks for several rounds' data at once ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A new loop goes before the old one. While its counters say that a whole batch
// of rounds will run, it makes all their loads, and then runs the rounds in
// order. So it loads nothing that the old loop would not, and sums keep their
// order.
//
//===----------------------------------------------------------------------===//

#include "Batches.h"
#include "Costs.h"
#include "Hiding.h"
#include "subarch/Analysis/Device/LaunchReads.h"
#include "subarch/Compat.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace subarch;

namespace {

class Batcher {
public:
  Batcher(Loop &L, Vendor V, FunctionAnalysisManager &AM)
      : L(L), F(*L.getHeader()->getParent()), V(V), AM(AM) {}

  bool isWorthwhile();
  void rewrite();

private:
  using Set = SmallPtrSet<Instruction *, 16>;

  bool readBody();
  bool isKnown(Value *Operand, const Set &Known) const;
  void findCounted();
  bool mayBeWritten(LoadInst &Load);
  bool findLoads();
  void collect(Value *Root, Set &Needed) const;
  bool hasConstantSteps() const;

  Loop &L;
  Function &F;
  Vendor V;
  FunctionAnalysisManager &AM;
  Value *Condition = nullptr;
  SmallVector<BasicBlock *> Blocks;
  SmallVector<Instruction *> Body, Writes;
  /// What follows from the loop's counters alone.
  Set Counted;
  /// What the exit needs, and what the loads need, themselves included.
  Set ForExit, ForLoads;
};

} // namespace

bool Batcher::readBody() {
  constexpr size_t MaxInstructions = 96;
  LoopBlocksRPO Order(&L);
  Order.perform(&AM.getResult<LoopAnalysis>(F));
  append_range(Blocks, Order);
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block) {
      auto *Call = dyn_cast<CallBase>(&I);
      // An atomic whose result is unused passes nothing to this thread.
      if (I.isVolatile() || isa<AllocaInst>(I) ||
          (I.isAtomic() && !(isa<AtomicRMWInst>(I) && I.use_empty())) ||
          (Call && !isPlainArithmetic(*Call)))
        return false;
      Body.push_back(&I);
      if (!Call && I.mayWriteToMemory())
        Writes.push_back(&I);
    }
  return Body.size() <= MaxInstructions;
}

bool Batcher::isKnown(Value *Operand, const Set &Known) const {
  return L.isLoopInvariant(Operand) ||
         Known.contains(cast<Instruction>(Operand));
}

static bool canMoveUp(const Instruction &I) {
  return !I.mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(&I);
}

void Batcher::findCounted() {
  SmallVector<PHINode *> Counters(make_pointer_range(L.getHeader()->phis()));
  for (size_t Before = 0; Before != Counters.size();) {
    Before = Counters.size();
    Counted = Set(Counters.begin(), Counters.end());
    for (Instruction *I : Body)
      if (canMoveUp(*I) && all_of(I->operands(), [&](Value *Operand) {
            return isKnown(Operand, Counted);
          }))
        Counted.insert(I);
    erase_if(Counters, [&](PHINode *Phi) {
      return !isKnown(Phi->getIncomingValueForBlock(L.getLoopLatch()), Counted);
    });
    if (Counters.empty())
      Counted.clear();
  }
}

/// In any round. Types and scopes are left out, since real code breaks the
/// former and the latter speak of one round.
bool Batcher::mayBeWritten(LoadInst &Load) {
  constexpr unsigned SharedMemory = 3;
  const Value *From = getUnderlyingObject(Load.getPointerOperand(), 0);
  return any_of(Writes, [&](Instruction *Write) {
    const Value *To = getUnderlyingObject(MemoryLocation::get(Write).Ptr, 0);
    // No argument of a kernel points there.
    if (isa<Argument>(From) &&
        To->getType()->getPointerAddressSpace() == SharedMemory)
      return false;
    return !L.isLoopInvariant(From) || !L.isLoopInvariant(To) ||
           !AM.getResult<AAManager>(F).isNoAlias(
               MemoryLocation::getBeforeOrAfter(From),
               MemoryLocation::getBeforeOrAfter(To));
  });
}

static bool dependsOnThread(Instruction &Root, Vendor V) {
  LaunchReadMatcher Matcher(*Root.getModule(), V);
  SetVector<Instruction *> Sources;
  Sources.insert(&Root);
  for (size_t Next = 0; Next < Sources.size(); ++Next) {
    if (std::optional<LaunchRead> Read = Matcher.match(*Sources[Next]);
        Read && Read->What == Quantity::ThreadID)
      return true;
    for (Value *Operand : Sources[Next]->operands())
      if (auto *I = dyn_cast<Instruction>(Operand))
        Sources.insert(I);
  }
  return false;
}

/// Adds what \p Root is computed from, in this round and the earlier ones.
void Batcher::collect(Value *Root, Set &Needed) const {
  if (!L.isLoopInvariant(Root) && Needed.insert(cast<Instruction>(Root)).second)
    for (Value *Operand : cast<Instruction>(Root)->operands())
      collect(Operand, Needed);
}

/// A load that stayed in its round would make each round wait all the same.
bool Batcher::findLoads() {
  constexpr uint64_t FewBytes = 8;
  uint64_t Bytes = 0;
  Set Known = Counted;
  for (Instruction *I : Body) {
    bool IsReady = all_of(
        I->operands(), [&](Value *Operand) { return isKnown(Operand, Known); });
    auto *Load = dyn_cast<LoadInst>(I);
    if (!Load || !isGlobalAccess(*I)) {
      if (IsReady && canMoveUp(*I))
        Known.insert(I);
      continue;
    }
    if (!IsReady || mayBeWritten(*Load) ||
        !AM.getResult<DominatorTreeAnalysis>(F).dominates(I->getParent(),
                                                          L.getLoopLatch()))
      return false;
    Known.insert(I);
    collect(I, ForLoads);
    if (Value *Address = Load->getPointerOperand();
        !L.isLoopInvariant(Address) && isKnown(Address, Counted) &&
        dependsOnThread(*I, V))
      Bytes += F.getDataLayout().getTypeStoreSize(I->getType());
  }
  return Bytes && Bytes <= FewBytes;
}

bool Batcher::hasConstantSteps() const {
  return all_of(L.getHeader()->phis(), [&](PHINode &Phi) {
    auto *Next = dyn_cast<User>(Phi.getIncomingValueForBlock(L.getLoopLatch()));
    return !ForExit.contains(&Phi) ||
           (Next && all_of(Next->operands(), [&](Value *Operand) {
              return Operand == &Phi || isa<Constant>(Operand);
            }));
  });
}

bool Batcher::isWorthwhile() {
  BasicBlock *Latch = L.getLoopLatch();
  auto *Exit =
      Latch ? compat::asConditionalBranch(Latch->getTerminator()) : nullptr;
  if (!Exit || !L.isInnermost() || L.getExitingBlock() != Latch ||
      !L.getLoopPredecessor() || hasUnrollTransformation(&L) & TM_Disable ||
      !readBody())
    return false;
  findCounted();
  Condition = Exit->getCondition();
  if (!isKnown(Condition, Counted) || !findLoads())
    return false;
  collect(Condition, ForExit);
  // ptxas unrolls such a loop better by itself.
  if (traitsOf(V).HasPTX && hasConstantSteps())
    return false;
  unsigned MostRounds =
      AM.getResult<ScalarEvolutionAnalysis>(F).getSmallConstantMaxTripCount(&L);
  return !MostRounds || MostRounds >= BatchRounds;
}

void Batcher::rewrite() {
  formLCSSA(L, AM.getResult<DominatorTreeAnalysis>(F),
            &AM.getResult<LoopAnalysis>(F), nullptr);
  BasicBlock *Header = L.getHeader(), *Latch = L.getLoopLatch(),
             *Before = L.getLoopPredecessor(), *Exit = L.getExitBlock();
  bool GoesOnIf = Latch->getTerminator()->getSuccessor(0) == Header;
  BasicBlock *Test = SplitBlockPredecessors(Header, Before, "");
  Test->getTerminator()->eraseFromParent();
  BasicBlock *Loads = BasicBlock::Create(F.getContext(), "", &F, Header);
  IRBuilder<> B(Test);
  B.SetCurrentDebugLocation(Latch->getTerminator()->getDebugLoc());

  // Each phi of the old loop, its value at the start of a batch, and in a
  // round.
  SmallVector<std::tuple<PHINode *, PHINode *, Value *>> Phis;
  for (PHINode &Old : Header->phis()) {
    PHINode *Start = B.CreatePHI(Old.getType(), 2);
    for (BasicBlock *From : predecessors(Test))
      Start->addIncoming(Old.getIncomingValueForBlock(Test), From);
    Old.setIncomingValueForBlock(Test, Start);
    Phis.emplace_back(&Old, Start, Start);
  }

  std::array<ValueToValueMapTy, BatchRounds> Rounds;
  auto In = [](ValueToValueMapTy &Round, Value *Old) {
    Value *New = Round.lookup(Old);
    return New ? New : Old;
  };
  SmallVector<BasicBlock *> Batch;
  BasicBlock *Last = Loads;
  for (ValueToValueMapTy &Round : Rounds) {
    SmallVector<BasicBlock *> Clones;
    for (BasicBlock *Old : Blocks) {
      Round[Old] = Clones.emplace_back(CloneBasicBlock(Old, Round, "", &F));
      Clones.back()->moveBefore(Header);
    }
    for (auto [Old, Start, Now] : Phis) {
      cast<Instruction>(Round[Old])->eraseFromParent();
      Round[Old] = Now;
    }
    remapInstructionsInBlocks(Clones, Round);
    for (auto &[Old, Start, Now] : Phis)
      Now = In(Round, Old->getIncomingValueForBlock(Latch));
    if (Last != Loads)
      Last->back().eraseFromParent();
    IRBuilder<>(Last).CreateBr(Clones.front());
    Last = cast<BasicBlock>(Round[Latch]);
    append_range(Batch, Clones);
  }
  Last->getTerminator()->setSuccessor(!GoesOnIf, Test);
  for (auto [Old, Start, Now] : Phis)
    Start->addIncoming(Now, Last);
  for (PHINode &Phi : Exit->phis())
    Phi.addIncoming(In(Rounds.back(), Phi.getIncomingValueForBlock(Latch)),
                    Last);

  auto MoveTo = [&](BasicBlock &To, BasicBlock::iterator Place,
                    ValueToValueMapTy &Round, Instruction *Old) {
    auto *New = isa<PHINode>(Old) ? nullptr : cast<Instruction>(Round[Old]);
    if (New && New->getParent() != Test && New->getParent() != Loads)
      New->moveBefore(To, Place);
  };
  // A round's counters are poison if the loop ends before it.
  Value *AllRun = B.getTrue();
  for (ValueToValueMapTy &Round : drop_end(Rounds)) {
    for (Instruction *I : Body)
      if (ForExit.contains(I))
        MoveTo(*Test, Test->end(), Round, I);
    Value *Outcome = In(Round, Condition);
    AllRun =
        B.CreateLogicalAnd(AllRun, GoesOnIf ? Outcome : B.CreateNot(Outcome));
  }
  B.CreateCondBr(AllRun, Loads, Header);
  BasicBlock::iterator End = Loads->getTerminator()->getIterator();
  for (ValueToValueMapTy &Round : Rounds)
    for (Instruction *I : Body)
      if (ForLoads.contains(I) && Counted.contains(I))
        MoveTo(*Loads, End, Round, I);
  for (Instruction *I : Body)
    for (ValueToValueMapTy &Round : Rounds)
      if (ForLoads.contains(I))
        MoveTo(*Loads, End, Round, I);

  markLoop(*Last->getTerminator(), LoopRole::Batches);
  markLoop(*Latch->getTerminator(), LoopRole::Remainder);
  for (BasicBlock *Block : Batch)
    MergeBlockIntoPredecessor(Block);
}

unsigned subarch::batchLoops(Function &F, Vendor V,
                             FunctionAnalysisManager &AM) {
  // Each is five times as long afterwards.
  constexpr unsigned MaxLoops = 8;
  AM.invalidate(F, PreservedAnalyses::none());
  SmallVector<BasicBlock *> Headers;
  for (Loop *L : AM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    Headers.push_back(L->getHeader());
  unsigned Count = 0;
  for (BasicBlock *Header : Headers) {
    Batcher Work(*AM.getResult<LoopAnalysis>(F).getLoopFor(Header), V, AM);
    if (Count == MaxLoops || !Work.isWorthwhile())
      continue;
    Work.rewrite();
    AM.invalidate(F, PreservedAnalyses::none());
    ++Count;
  }
  return Count;
}
