//===- WarpOrder.cpp - Keeps a warp's accesses in order -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "WarpOrder.h"
#include "Hiding.h"
#include "LaneDistance.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace subarch;

/// A pinned access is volatile, and has this metadata. If a pass drops that,
/// the access stays volatile, which is safe.
static constexpr StringLiteral PinKey = "subarch.pin";

namespace {

/// What the stock build knew of an access. Those of a group are in one block
/// and a constant apart, so no working program counts on their order.
struct Pin {
  int32_t Group = 0, Offset = 0, Position = 0;
  /// Whether they are a constant apart in different rounds of a loop too.
  int32_t IsSteady = false;
  /// The same for those that had one address, in any block.
  int32_t Place = 0;
};

struct Access {
  Instruction *I;
  MemoryLocation Place;
  bool Writes;
  LinearAddress Address;
  /// Null stands for all dynamic shared memory. Empty if any is unknown.
  SmallVector<const Value *, 2> Objects;
  Pin Stock;

  Span span() const {
    return {Address,
            Place.Size.hasValue() ? int64_t(Place.Size.getValue()) : INT32_MAX};
  }
  bool mayShareObject(const Access &O) const {
    return Objects.empty() || O.Objects.empty() ||
           any_of(Objects, [&](auto *V) { return is_contained(O.Objects, V); });
  }
};

/// Finds the accesses whose order another lane may count on.
class OrderFinder {
public:
  OrderFinder(Function &F, const Arch &A, const LaunchFacts &Facts,
              FunctionAnalysisManager &AM);

  SmallPtrSet<Instruction *, 8> Ordered;

private:
  void walkFrom(const Access &First);
  bool needsOrder(const Access &First, const Access &Second);
  bool needsOrderAround(const Access &First, const Access &Second);
  bool canTellApart(const Access &First, const Access &Second);
  bool mayMissStore(const Access &First, const Access &Second,
                    bool EachLaneStores);

  Function &F;
  FunctionAnalysisManager &AM;
  LoopInfo &Loops;
  AAResults &Aliases;
  LaneDistance Lanes;
  /// Each block's accesses in order, with null for a barrier.
  DenseMap<const BasicBlock *, std::vector<const Access *>> Events;
};

} // namespace

static void setVolatile(Instruction &I, bool Is) {
  if (auto *Load = dyn_cast<LoadInst>(&I))
    Load->setVolatile(Is);
  else if (auto *Store = dyn_cast<StoreInst>(&I))
    Store->setVolatile(Is);
  else if (auto *Copy = dyn_cast<MemIntrinsic>(&I))
    Copy->setVolatile(ConstantInt::getBool(I.getContext(), Is));
}

static void writePin(Instruction &I, const Pin &P) {
  setVolatile(I, true);
  I.setMetadata(
      PinKey,
      MDNode::get(I.getContext(),
                  ConstantAsMetadata::get(ConstantDataArray::get(
                      I.getContext(), ArrayRef({P.Group, P.Offset, P.Position,
                                                P.IsSteady, P.Place})))));
}

bool subarch::isPinned(const Instruction &I) { return I.hasMetadata(PinKey); }

static Pin readPin(const Instruction &I) {
  MDNode *Node = I.getMetadata(PinKey);
  if (!Node)
    return {};
  auto Field = [&](unsigned Index) {
    return int32_t(mdconst::extract<Constant>(Node->getOperand(0))
                       ->getAggregateElement(Index)
                       ->getUniqueInteger()
                       .getSExtValue());
  };
  return {Field(0), Field(1), Field(2), Field(3), Field(4)};
}

/// Returns false if no other lane can write to any of them.
static bool findObjects(const Value &Pointer,
                        SmallVectorImpl<const Value *> &Objects) {
  constexpr unsigned ConstantMemory = 4, LocalMemory = 5;
  if (is_contained({ConstantMemory, LocalMemory},
                   Pointer.getType()->getPointerAddressSpace()))
    return false;
  getUnderlyingObjects(&Pointer, Objects, nullptr, 0);
  erase_if(Objects, [](const Value *V) {
    auto *Parameter = dyn_cast<Argument>(V);
    auto *Variable = dyn_cast<GlobalVariable>(V);
    return isa<AllocaInst>(V) || (Variable && Variable->isConstant()) ||
           (Parameter &&
            (Parameter->getPointeeInMemoryValueType() ||
             (Parameter->hasNoAliasAttr() && Parameter->onlyReadsMemory())));
  });
  if (Objects.empty())
    return false;
  if (!all_of(Objects, IsaPred<Argument, GlobalVariable>))
    Objects.clear();
  for (const Value *&V : Objects)
    if (isa<GlobalVariable>(V) && cast<GlobalVariable>(V)->isDeclaration())
      V = nullptr;
  return true;
}

static std::vector<Access> findAccesses(Function &F, const LoopInfo &Loops) {
  std::vector<Access> Found;
  auto Add = [&](Instruction &I, const MemoryLocation &Place, bool Writes) {
    if (SmallVector<const Value *, 2> Objects; findObjects(*Place.Ptr, Objects))
      Found.push_back({&I, Place.getWithoutAATags(), Writes,
                       LinearAddress(*Place.Ptr, F.getDataLayout(), Loops),
                       Objects, readPin(I)});
  };
  for (Instruction &I : instructions(F)) {
    if (auto *Copy = dyn_cast<MemTransferInst>(&I))
      Add(I, MemoryLocation::getForSource(Copy), false);
    if (auto *Fill = dyn_cast<MemIntrinsic>(&I))
      Add(I, MemoryLocation::getForDest(Fill), true);
    else if (isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
      Add(I, MemoryLocation::get(&I), !isa<LoadInst>(I));
  }
  return Found;
}

/// The terms that change from one round of \p L to the next, by no fixed step.
static auto unsteadyTerms(const LinearAddress &Address, const Loop &L) {
  return make_filter_range(
      make_first_range(Address.Terms),
      [&L](const Value *V) { return !L.isLoopInvariant(V); });
}

bool subarch::pinAccesses(Function &F, FunctionAnalysisManager &AM) {
  LoopInfo &Loops = AM.getResult<LoopAnalysis>(F);
  std::vector<Access> Accesses = findAccesses(F, Loops);
  SmallVector<const Access *> Writes;
  for (const Access &A : Accesses)
    if (A.Writes && (Writes.empty() || Writes.back()->Objects != A.Objects))
      Writes.push_back(&A);

  std::map<std::pair<BasicBlock *, decltype(LinearAddress::Terms)>, int32_t>
      Groups;
  std::map<std::pair<int32_t, decltype(LinearAddress::Terms)>, int32_t> Places;
  int32_t Position = 0;
  for (const Access &A : Accesses) {
    if (A.I->isVolatile() || A.I->isAtomic() ||
        none_of(Writes, [&](const Access *W) { return A.mayShareObject(*W); }))
      continue;
    BasicBlock *Block = A.I->getParent();
    const Loop *L = Loops.getLoopFor(Block);
    // A copy has two addresses, and is in no group.
    int32_t Group =
        isa<MemTransferInst>(A.I)
            ? 0
            : Groups.try_emplace({Block, A.Address.Terms}, Groups.size() + 1)
                  .first->second;
    int32_t Place = Places
                        .try_emplace({A.Address.Constant, A.Address.Terms},
                                     Places.size() + 1)
                        .first->second;
    bool IsSteady =
        !L || unsteadyTerms(A.Address, *L->getOutermostLoop()).empty();
    writePin(*A.I, {Group, A.Address.Constant, ++Position, IsSteady, Place});
  }
  return Position;
}

/// Whether no compiler moves an access across \p I.
static bool isBarrier(const Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return isa<FenceInst>(I);
  auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand());
  StringRef Name = Assembly ? StringRef(Assembly->getAsmString())
                            : Call->getCalledOperand()->getName();
  return Call->mayWriteToMemory() &&
         !Call->onlyAccessesInaccessibleMemOrArgMem() &&
         (Assembly || isa<IntrinsicInst>(Call)) &&
         (Name.contains("bar") || Name.contains("fence"));
}

void subarch::holdRacingLoops(Function &F, FunctionAnalysisManager &AM) {
  constexpr unsigned SharedMemory = 3;
  LoopInfo &Loops = AM.getResult<LoopAnalysis>(F);
  for (const Access &A : findAccesses(F, Loops)) {
    Loop *L = Loops.getLoopFor(A.I->getParent());
    if (!L || !A.Stock.Position ||
        getUnderlyingObject(A.Place.Ptr)->getType()->getPointerAddressSpace() !=
            SharedMemory)
      continue;
    auto Unsteady = unsteadyTerms(A.Address, *L);
    auto IsCounter = [&](const Value *V) {
      auto *I = cast<Instruction>(V);
      return isa<PHINode>(I->isShift() ? I->getOperand(0) : I) &&
             isComputable(*V, F, AM);
    };
    if (any_of(Unsteady, IsCounter) && none_of(L->blocks(), [](BasicBlock *B) {
          return any_of(*B, isBarrier);
        }))
      L->setLoopAlreadyUnrolled();
  }
}

/// Whether \p Store waits for the value of \p Load.
static bool dependsOn(const Instruction &Store, const Instruction &Load) {
  constexpr size_t MaxValues = 64;
  SmallSetVector<const Instruction *, 16> Users;
  Users.insert(&Load);
  for (size_t Next = 0; Next < std::min(Users.size(), MaxValues); ++Next)
    for (const User *U : Users[Next]->users())
      if (!isa<PHINode>(U))
        Users.insert(cast<Instruction>(U));
  return Users.contains(&Store);
}

/// For addresses that differ by more than a constant.
bool OrderFinder::canTellApart(const Access &First, const Access &Second) {
  auto OnlyIn = [&](const Access &A, const Access &B) {
    return make_filter_range(A.Address.Terms, [&](const auto &Term) {
      return !is_contained(B.Address.Terms, Term);
    });
  };
  auto IsComputable = [&](const auto &Term) {
    if (auto *Header = dyn_cast<BasicBlock>(Term.first))
      return hasFixedRounds(*Loops.getLoopFor(Header), AM);
    return !isa<Constant>(Term.first) && isComputable(*Term.first, F, AM);
  };
  if (all_of(OnlyIn(First, Second), IsComputable) &&
      all_of(OnlyIn(Second, First), IsComputable))
    return true;
  // Facts say nothing of how two objects lie to each other.
  const Value *Object = getUnderlyingObject(First.Place.Ptr, 0),
              *Other = getUnderlyingObject(Second.Place.Ptr, 0);
  return (Object == Other || (is_contained(First.Objects, nullptr) &&
                              is_contained(Second.Objects, nullptr))) &&
         Aliases.isNoAlias(First.Place, Second.Place);
}

/// One lane's accesses to one place keep their order, but a load may be given
/// what that lane has stored, and so miss another's value. If each lane stores
/// and the stock build saw one address too, it was free to do the same.
bool OrderFinder::mayMissStore(const Access &First, const Access &Second,
                               bool EachLaneStores) {
  return First.Writes && !Second.Writes && !Lanes.isOwn(First.span()) &&
         !(EachLaneStores && First.Stock.Place == Second.Stock.Place);
}

/// \p Second follows \p First in the same round of any loop.
bool OrderFinder::needsOrder(const Access &First, const Access &Second) {
  const Pin &A = First.Stock, &B = Second.Stock;
  int64_t Distance = int64_t(Second.Address.Constant) - First.Address.Constant;
  bool IsFixed = First.Address.Terms == Second.Address.Terms;
  if (A.Group && A.Group == B.Group &&
      (A.IsSteady || (IsFixed && A.Position < B.Position &&
                      Distance == int64_t(B.Offset) - A.Offset)))
    return false;
  if (IsFixed && !Distance && First.Place.Size == Second.Place.Size)
    return mayMissStore(
        First, Second,
        AM.getResult<DominatorTreeAnalysis>(F).dominates(First.I, Second.I));
  return (IsFixed || canTellApart(First, Second)) &&
         Lanes.mayMeet(First.span(), Second.span()) &&
         (First.Writes || !dependsOn(*Second.I, *First.I));
}

/// \p Second follows \p First in a later round of a loop.
bool OrderFinder::needsOrderAround(const Access &First, const Access &Second) {
  if (First.Stock.Group && First.Stock.Group == Second.Stock.Group &&
      First.Stock.IsSteady)
    return false;
  auto IsComputable = [&](const Value *V) { return isComputable(*V, F, AM); };
  bool IsFixed = First.Address.Terms == Second.Address.Terms;
  for (const Loop *L = Loops.getLoopFor(First.I->getParent()); L;
       L = L->getParentLoop()) {
    if (!L->contains(Second.I) ||
        !all_of(unsteadyTerms(First.Address, *L), IsComputable) ||
        !all_of(unsteadyTerms(Second.Address, *L), IsComputable))
      continue;
    bool IsOnePlace = IsFixed && L->isLoopInvariant(First.Place.Ptr) &&
                      First.Address.Constant == Second.Address.Constant;
    if (IsOnePlace ? mayMissStore(First, Second,
                                  First.I->getParent() == Second.I->getParent())
                   : (IsFixed || canTellApart(First, Second)) &&
                         Lanes.mayMeet(First.span(), Second.span(), L))
      return true;
  }
  return false;
}

void OrderFinder::walkFrom(const Access &First) {
  // A block, and whether the way to it has gone round a loop.
  SmallSetVector<std::pair<const BasicBlock *, unsigned>, 16> Reached;
  auto Visit = [&](const BasicBlock *Block, ArrayRef<const Access *> Later,
                   bool IsAround) {
    for (const Access *Second : Later) {
      if (!Second)
        return;
      if ((First.Writes || Second->Writes) &&
          !(Ordered.contains(First.I) && Ordered.contains(Second->I)) &&
          (First.Stock.Position || Second->Stock.Position) &&
          (IsAround || First.I != Second->I) && First.mayShareObject(*Second) &&
          (IsAround ? needsOrderAround(First, *Second)
                    : needsOrder(First, *Second)))
        Ordered.insert({First.I, Second->I});
    }
    for (const BasicBlock *Next : successors(Block)) {
      const Loop *L = Loops.getLoopFor(Next);
      Reached.insert({Next, IsAround || (L && L->getHeader() == Next &&
                                         L->contains(Block))});
    }
  };
  ArrayRef<const Access *> Own = Events[First.I->getParent()];
  Visit(First.I->getParent(), {find(Own, &First) + 1, Own.end()}, false);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    auto [Block, IsAround] = Reached[Next];
    Visit(Block, Events[Block], IsAround);
  }
}

OrderFinder::OrderFinder(Function &F, const Arch &A, const LaunchFacts &Facts,
                         FunctionAnalysisManager &AM)
    : F(F), AM(AM), Loops(AM.getResult<LoopAnalysis>(F)),
      Aliases(AM.getResult<AAManager>(F)), Lanes(F, A, Facts) {
  std::vector<Access> Accesses = findAccesses(F, Loops);
  // The others are loads from memory that the function never writes.
  erase_if(Accesses, [](const Access &A) {
    return !A.I->isVolatile() && !A.I->isAtomic();
  });
  auto Next = Accesses.begin();
  for (Instruction &I : instructions(F)) {
    if (isBarrier(I))
      Events[I.getParent()].push_back(nullptr);
    for (; Next != Accesses.end() && Next->I == &I; ++Next)
      Events[I.getParent()].push_back(&*Next);
  }
  for (const Access &First : Accesses)
    walkFrom(First);
}

/// AMD waits for each volatile access, but a fence within a wave costs nothing.
static void fence(Instruction &I) {
  SyncScope::ID Wave = I.getContext().getOrInsertSyncScopeID("wavefront");
  for (Instruction *Before : {&I, I.getNextNode()})
    if (!isa_and_nonnull<FenceInst>(Before->getPrevNode()))
      IRBuilder<>(Before).CreateFence(AtomicOrdering::AcquireRelease, Wave);
}

void subarch::settleAccesses(Function &F, const Arch &A,
                             const LaunchFacts &Facts,
                             FunctionAnalysisManager &AM) {
  SmallVector<Instruction *> Pinned;
  for (Instruction &I : instructions(F))
    if (isPinned(I))
      Pinned.push_back(&I);
  if (Pinned.empty())
    return;
  OrderFinder Finder(F, A, Facts, AM);
  bool HasFences = A.traits().HasWaveFences;
  for (Instruction *I : Pinned) {
    bool IsOrdered = Finder.Ordered.contains(I);
    I->setMetadata(PinKey, nullptr);
    setVolatile(*I, IsOrdered && !HasFences);
    if (IsOrdered && HasFences)
      fence(*I);
  }
  // A fence would not hold an access through a restricted argument.
  if (HasFences && !Finder.Ordered.empty())
    for (Argument &Parameter : F.args())
      if (!Parameter.onlyReadsMemory())
        Parameter.removeAttr(Attribute::NoAlias);
}
