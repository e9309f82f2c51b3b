//===- Merge.cpp - Merges neighbouring threads ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A block whose threads all pass their bounds checks runs the lanes in lock
// step, with wide accesses. Any other block runs the original blocks in turn.
// Both are orders in which the GPU could have run the original, so pointers may
// overlap.
//
//===----------------------------------------------------------------------===//

#include "Merge.h"
#include "Costs.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace subarch;

namespace {

class Merger {
public:
  Merger(Function &F, Argument &Blocks, const Streams &Found)
      : F(F), Found(Found), Count(Found.Merged.Count), Lanes(Count),
        B(F.getContext()), Blocks(&Blocks) {}

  void run();

private:
  bool is(Instruction &I, Quantity What) const;
  Value *readAgain(Quantity What);
  void replaceGridReads();
  Value *computeFor(Value *V, ValueToValueMapTy &Known);
  Value *createIsWhole();
  BasicBlock *createRemainder(ArrayRef<BasicBlock *> Body);
  SmallVector<BasicBlock *> isolate(const Streams::Region &R);
  void repeatRegion(ArrayRef<BasicBlock *> Blocks);
  void repeat(Instruction &I);
  void widen(Instruction &Access);
  Value *inLane(Value *V, unsigned Lane);

  Function &F;
  const Streams &Found;
  unsigned Count;
  /// The first lane has the old instructions, and these have their twins.
  std::vector<ValueToValueMapTy> Lanes;
  /// In the new entry block.
  IRBuilder<> B;
  /// The thread's own number, the first of the original blocks that its block
  /// stands for, and their total.
  Value *Thread = nullptr, *FirstBlock = nullptr, *Blocks;
};

} // namespace

bool Merger::is(Instruction &I, Quantity What) const {
  const auto *Read = Found.Reads.find(&I);
  return Read != Found.Reads.end() && Read->second.What == What;
}

Value *Merger::readAgain(Quantity What) {
  const auto *Read = find_if(
      Found.Reads, [&](const auto &Each) { return Each.second.What == What; });
  Instruction *Again = B.Insert(Read->first->clone());
  Again->dropLocation();
  return Again;
}

/// The old reads stay, unused, so that Found names nothing that is gone.
void Merger::replaceGridReads() {
  for (auto [I, Read] : Found.Reads)
    if (Read.What == Quantity::WorkItems)
      I->replaceAllUsesWith(B.CreateMul(Blocks, B.getInt32(Found.Threads)));
    else if (is_contained({Quantity::GridSize, Quantity::WholeBlocks},
                          Read.What))
      I->replaceAllUsesWith(Blocks);
}

/// Repeats the computation of \p V in the entry block.
Value *Merger::computeFor(Value *V, ValueToValueMapTy &Known) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || I->getParent() == B.GetInsertBlock())
    return V;
  if (Value *Done = Known.lookup(I))
    return Done;
  Instruction *Again = I->clone();
  for (Use &U : Again->operands())
    U = computeFor(U, Known);
  Again->dropUBImplyingAttrsAndMetadata();
  Again->dropPoisonGeneratingAnnotations();
  Again->dropLocation();
  return Known[I] = B.Insert(Again);
}

/// Tests that all the original blocks exist, and that none of their threads
/// fails a bounds check. The threads of a row all agree on that.
Value *Merger::createIsWhole() {
  Value *LastBlock = B.CreateNUWAdd(FirstBlock, B.getInt32(Count - 1));
  Value *IsWhole = B.CreateICmpULT(LastBlock, Blocks);
  for (auto [Compare, ToStay, AsksLast] : Found.Checks) {
    ValueToValueMapTy Known;
    for (auto [I, Read] : Found.Reads)
      if (Read.What == Quantity::ThreadID)
        Known[I] = B.getInt32(AsksLast ? Found.Threads - 1 : 0);
      else if (Read.What == Quantity::BlockID)
        Known[I] = AsksLast ? LastBlock : FirstBlock;
    Value *Outcome = B.CreateFreeze(computeFor(Compare, Known));
    IsWhole = B.CreateAnd(IsWhole, ToStay ? Outcome : B.CreateNot(Outcome));
  }
  return IsWhole;
}

/// A loop that runs the original blocks one after the other, as they were.
BasicBlock *Merger::createRemainder(ArrayRef<BasicBlock *> Body) {
  BasicBlock *Header = BasicBlock::Create(F.getContext(), "", &F);
  IRBuilder<> Loop(Header);
  PHINode *Block = Loop.CreatePHI(B.getInt32Ty(), 2);
  Block->addIncoming(FirstBlock, B.GetInsertBlock());
  ValueToValueMapTy Map;
  SmallVector<BasicBlock *> Clones;
  for (BasicBlock *Old : Body)
    Map[Old] = Clones.emplace_back(CloneBasicBlock(Old, Map, "", &F));
  for (auto [I, Read] : Found.Reads)
    if (Read.What == Quantity::BlockID)
      Map[I] = Block;
  remapInstructionsInBlocks(Clones, Map);
  Loop.CreateBr(Clones.front());

  BasicBlock *Latch = BasicBlock::Create(F.getContext(), "", &F),
             *Exit = BasicBlock::Create(F.getContext(), "", &F);
  for (BasicBlock *Clone : Clones)
    if (Instruction *End = Clone->getTerminator(); isa<ReturnInst>(End)) {
      IRBuilder<>(End).CreateBr(Latch);
      End->eraseFromParent();
    }
  Loop.SetInsertPoint(Latch);
  Value *Next = Loop.CreateNUWAdd(Block, B.getInt32(1));
  Block->addIncoming(Next, Latch);
  Value *Limit = Loop.CreateBinaryIntrinsic(
      Intrinsic::umin, Loop.CreateNUWAdd(FirstBlock, B.getInt32(Count)),
      Blocks);
  markLoop(*Loop.CreateCondBr(Loop.CreateICmpULT(Next, Limit), Header, Exit),
           LoopRole::Remainder);
  IRBuilder<>(Exit).CreateRetVoid();
  return Header;
}

/// Gives \p R a first block that only branches and a last one that only joins,
/// and returns its blocks with those at their ends.
SmallVector<BasicBlock *> Merger::isolate(const Streams::Region &R) {
  BasicBlock *Head = R.Blocks.front();
  SmallVector<BasicBlock *> Own = {SplitBlock(Head, Head->getTerminator())};
  append_range(Own, drop_begin(R.Blocks));
  SmallVector<BasicBlock *> Last;
  for (BasicBlock *Block : Own)
    if (is_contained(successors(Block), R.Join))
      Last.push_back(Block);
  BasicBlock *Join = SplitBlockPredecessors(R.Join, Last, "");
  // What follows then has a predecessor that stays.
  SplitBlock(Join, Join->getTerminator());
  Own.push_back(Join);
  return Own;
}

void Merger::repeatRegion(ArrayRef<BasicBlock *> Region) {
  BasicBlock *Last = Region.back(), *After = Last->getSingleSuccessor();
  for (ValueToValueMapTy &Map : drop_begin(Lanes)) {
    SmallVector<BasicBlock *> Clones;
    for (BasicBlock *Old : Region)
      Map[Old] = Clones.emplace_back(CloneBasicBlock(Old, Map, "", &F));
    remapInstructionsInBlocks(Clones, Map);
    Last->getTerminator()->setSuccessor(0, Clones.front());
    Last = Clones.back();
    Last->getTerminator()->setSuccessor(0, After);
  }
}

Value *Merger::inLane(Value *V, unsigned Lane) {
  Value *Twin = Lanes[Lane].lookup(V);
  return Twin ? Twin : V;
}

void Merger::repeat(Instruction &I) {
  if (I.isTerminator() ||
      none_of(I.operands(), [&](Value *V) { return Lanes[1].count(V); }))
    return;
  Instruction *Last = &I;
  for (unsigned Lane = 1; Lane < Count; ++Lane) {
    Instruction *Twin = I.clone();
    for (Use &U : Twin->operands())
      U = inLane(U, Lane);
    Twin->insertAfter(Last);
    Lanes[Lane][&I] = Last = Twin;
  }
}

void Merger::widen(Instruction &Access) {
  IRBuilder<> At(&Access);
  Type *T = getLoadStoreType(&Access);
  Type *Part = T->isVectorTy() ? B.getIntNTy(T->getPrimitiveSizeInBits()) : T;
  auto *Whole = FixedVectorType::get(Part, Count);
  Align Aligned(Whole->getPrimitiveSizeInBits() / 8);
  Value *Address = getLoadStorePointerOperand(&Access);
  Instruction *Wide = nullptr;
  if (isa<LoadInst>(Access)) {
    Wide = At.CreateAlignedLoad(Whole, Address, Aligned);
    auto Extract = [&](unsigned Lane) {
      return At.CreateBitCast(At.CreateExtractElement(Wide, Lane), T);
    };
    Value *First = Extract(0);
    Access.replaceAllUsesWith(First);
    for (unsigned Lane = 1; Lane < Count; ++Lane)
      Lanes[Lane][First] = Extract(Lane);
  } else {
    Value *All = PoisonValue::get(Whole);
    for (unsigned Lane = 0; Lane < Count; ++Lane)
      All = At.CreateInsertElement(
          All, At.CreateBitCast(inLane(Access.getOperand(0), Lane), Part),
          Lane);
    Wide = At.CreateAlignedStore(All, Address, Aligned);
  }
  Wide->copyMetadata(
      Access, {LLVMContext::MD_invariant_load, LLVMContext::MD_nontemporal});
  Access.eraseFromParent();
}

void Merger::run() {
  // Scopes speak of one thread's accesses.
  for (Instruction &I : instructions(F))
    I.setMetadata(LLVMContext::MD_noalias, nullptr);
  SmallVector<BasicBlock *> Body(make_pointer_range(F));
  B.SetInsertPoint(BasicBlock::Create(F.getContext(), "", &F, Body.front()));
  Thread = readAgain(Quantity::ThreadID);
  FirstBlock = B.CreateNUWMul(readAgain(Quantity::BlockID), B.getInt32(Count));
  replaceGridReads();
  Value *IsWhole = createIsWhole();
  BasicBlock *Remainder = createRemainder(Body);
  B.CreateCondBr(IsWhole, Body.front(), Remainder);

  for (const Streams::BoundsCheck &Check : Found.Checks)
    Check.Compare->replaceAllUsesWith(B.getInt1(Check.ToStay));
  DenseMap<BasicBlock *, SmallVector<BasicBlock *>> Regions;
  SmallPtrSet<BasicBlock *, 16> InRegion;
  for (const Streams::Region &R : Found.Regions) {
    SmallVector<BasicBlock *> Own = isolate(R);
    InRegion.insert(Own.begin(), Own.end());
    Regions[Own.front()] = Own;
  }
  // Each step is taken for all lanes before the next, as in a warp.
  SmallVector<Instruction *> Steps;
  for (BasicBlock *Block :
       ReversePostOrderTraversal<BasicBlock *>(Body.front()))
    if (!InRegion.contains(Block) || Regions.contains(Block))
      append_range(Steps, make_pointer_range(*Block));

  B.SetInsertPoint(&Body.front()->front());
  Value *Width = B.getInt32(Found.Threads);
  Value *Index = B.CreateNUWAdd(B.CreateNUWMul(FirstBlock, Width),
                                B.CreateNUWMul(Thread, B.getInt32(Count)));
  Value *Block = B.CreateUDiv(Index, Width),
        *First = B.CreateURem(Index, Width);
  for (unsigned Lane = 1; Lane < Count; ++Lane)
    Lanes[Lane][First] = B.CreateNUWAdd(First, B.getInt32(Lane));
  for (Instruction *I : Steps)
    if (is(*I, Quantity::ThreadID))
      I->replaceAllUsesWith(First);
    else if (is(*I, Quantity::BlockID))
      I->replaceAllUsesWith(Block);
  for (Instruction *I : Steps)
    if (auto Region = Regions.find(I->getParent()); Region != Regions.end())
      repeatRegion(Region->second);
    else if (Found.Wide.contains(I))
      widen(*I);
    else
      repeat(*I);
}

void subarch::mergeThreads(Function &Copy, Argument &Blocks,
                           const Streams &Found) {
  Merger(Copy, Blocks, Found).run();
}
