//===- Streams.cpp - Finds kernels whose threads can merge ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Streams.h"
#include "Addresses.h"
#include "Costs.h"
#include "Hiding.h"
#include "subarch/Analysis/Device/DeviceModule.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace subarch;

namespace {

class StreamFinder {
public:
  StreamFinder(Function &F, const Arch &A, Formulas &Launch,
               FunctionAnalysisManager &AM)
      : F(F), A(A), Launch(Launch), AM(AM) {}

  bool run(uint32_t LeastThreads);

  Streams Found;

private:
  /// What sets a value apart along x.
  enum Dependence : unsigned { OnThread = 1, OnBlock = 2 };

  bool findReads();
  bool followControl();
  bool addChecks(Value *Condition, bool ToStay);
  bool addRegion(BasicBlock &Head);
  bool isMadeOfReads(const Polynomial &P) const;
  bool canComputeAtEntry(Value *V, unsigned Depth = 16) const;
  bool findAccesses();
  bool assumeAligned(Instruction &Access, const Polynomial &Rest);

  Function &F;
  const Arch &A;
  Formulas &Launch;
  FunctionAnalysisManager &AM;
  SmallPtrSet<Value *, 8> AllReads;
  /// The thread's and the block's numbers, along any axis and along x.
  SmallVector<LaunchValue> Numbers;
  std::optional<LaunchValue> Thread, Block;
  DenseMap<const Value *, unsigned> Depends;
  SmallPtrSet<const BasicBlock *, 8> InRegion;
};

} // namespace

/// Whether all that is done with \p Address is to read the launch's sizes.
static bool onlyFeedsReads(const Value &Address,
                           const LaunchReadMatcher &Matcher) {
  return all_of(Address.users(), [&](const User *U) {
    return isa<GetElementPtrInst>(U)
               ? onlyFeedsReads(*U, Matcher)
               : Matcher.match(*cast<Instruction>(U)).has_value();
  });
}

/// Whether \p I neither tells a thread from its lane nor lets threads meet.
static bool isElementWise(const Instruction &I,
                          const LaunchReadMatcher &Matcher) {
  constexpr unsigned SharedMemory = 3;
  if (std::optional<LaunchRead> Read = Matcher.match(I))
    return !is_contained(
        {Quantity::LaneID, Quantity::ClusterSize, Quantity::BlockIDInCluster},
        Read->What);
  if (I.isVolatile() || I.isAtomic() || any_of(I.operands(), [](Value *V) {
        return isa<Constant>(V) && V->getType()->isPointerTy() &&
               getUnderlyingObject(V)->getType()->getPointerAddressSpace() ==
                   SharedMemory;
      }))
    return false;
  auto *Call = dyn_cast<CallBase>(&I);
  return !Call || isPlainArithmetic(*Call) || isa<NoAliasScopeDeclInst>(I) ||
         (isa<IntrinsicInst>(I) && I.getType()->isPointerTy() &&
          Call->doesNotAccessMemory() && onlyFeedsReads(I, Matcher));
}

bool subarch::mayStream(Function &Kernel, Vendor V) {
  constexpr unsigned MaxInstructions = 600;
  LaunchReadMatcher Matcher(*Kernel.getParent(), V);
  // Facts may remove the last two.
  return Kernel.getInstructionCount() <= MaxInstructions &&
         all_of(instructions(Kernel), [&](const Instruction &I) {
           return isElementWise(I, Matcher) || isa<AssumeInst>(I) ||
                  (I.getType()->isPointerTy() && !I.mayReadOrWriteMemory());
         });
}

bool StreamFinder::findReads() {
  LaunchReadMatcher Matcher(*F.getParent(), A.Maker);
  for (Instruction &I : instructions(F)) {
    if (isa<AllocaInst, UnreachableInst>(I) || !isElementWise(I, Matcher))
      return false;
    std::optional<LaunchRead> Read = Matcher.match(I);
    if (!Read)
      continue;
    // These are computed from other reads.
    if (!isa<LoadInst>(I) &&
        !(isa<IntrinsicInst>(I) && I.getNumOperands() == 1))
      return false;
    if (is_contained({Quantity::LocalSize, Quantity::Remainder}, Read->What))
      return false;
    AllReads.insert(&I);
    if (!Read->Axis)
      Found.Reads.insert({&I, *Read});
    std::optional<LaunchValue> Number =
        Launch.wrapped(&I).last(LaunchValue::Local);
    if (!Number ||
        !is_contained({Quantity::ThreadID, Quantity::BlockID}, Read->What))
      continue;
    Numbers.push_back(*Number);
    if (bool IsThread = Read->What == Quantity::ThreadID; !Read->Axis) {
      (IsThread ? Thread : Block) = Number;
      Depends[&I] = IsThread ? OnThread : OnBlock;
    }
  }
  return Thread && Block;
}

/// Any other value of a thread's own might differ between its lanes.
bool StreamFinder::isMadeOfReads(const Polynomial &P) const {
  return P.isKnown() && all_of(make_first_range(P.terms()), [&](auto &Factors) {
           return all_of(Factors, [&](const LaunchValue &V) {
             return V.What != LaunchValue::Local || is_contained(Numbers, V);
           });
         });
}

bool StreamFinder::canComputeAtEntry(Value *V, unsigned Depth) const {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || AllReads.contains(I) || Launch.Arguments.count(I))
    return true;
  return Depth && isa<BinaryOperator, CastInst, ICmpInst, FreezeInst>(I) &&
         isSafeToSpeculativelyExecute(I) &&
         all_of(I->operands(), [&](Value *Operand) {
           return canComputeAtEntry(Operand, Depth - 1);
         });
}

bool StreamFinder::addChecks(Value *Condition, bool ToStay) {
  if (!Depends.lookup(Condition))
    return true;
  Value *Left, *Right;
  if (match(Condition, m_Not(m_Value(Left))))
    return addChecks(Left, !ToStay);
  if (ToStay ? match(Condition, m_LogicalAnd(m_Value(Left), m_Value(Right)))
             : match(Condition, m_LogicalOr(m_Value(Left), m_Value(Right))))
    return addChecks(Left, ToStay) && addChecks(Right, ToStay);

  auto *Compare = dyn_cast<ICmpInst>(Condition);
  if (!Compare || Compare->isEquality() ||
      InRegion.contains(Compare->getParent()))
    return false;
  // A side that is the same all along x may be any number.
  auto Side = [&](unsigned Index) {
    Value *V = Compare->getOperand(Index);
    return Depends.lookup(V) ? Launch.exact(V, Compare->isSigned()) : 0;
  };
  Polynomial Excess = Side(0) - Side(1);
  if (!isMadeOfReads(Excess) || !canComputeAtEntry(Compare))
    return false;
  // It must only rise or only fall from one thread of the grid to the next.
  Polynomial Slope = Excess.slope(*Thread);
  if (!Slope.isConstant() || Slope == 0 ||
      !(Excess.slope(*Block) == Slope * int64_t(Found.Threads)))
    return false;
  ICmpInst::Predicate Test =
      ToStay ? Compare->getPredicate() : Compare->getInversePredicate();
  bool StaysBelow = ICmpInst::isLT(Test) || ICmpInst::isLE(Test);
  Found.Checks.push_back(
      {Compare, ToStay, StaysBelow == (Slope.coefficient({}) > 0)});
  return true;
}

static bool hasStore(const BasicBlock *Block) {
  return any_of(*Block, IsaPred<StoreInst>);
}

bool StreamFinder::addRegion(BasicBlock &Head) {
  BasicBlock *Join = AM.getResult<PostDominatorTreeAnalysis>(F)
                         .getNode(&Head)
                         ->getIDom()
                         ->getBlock();
  if (!Join)
    return false;
  Streams::Region &R = Found.Regions.emplace_back(Streams::Region{{}, Join});
  R.Blocks.insert(&Head);
  for (size_t Next = 0; Next < R.Blocks.size(); ++Next)
    for (BasicBlock *After : successors(R.Blocks[Next]))
      if (After != Join)
        R.Blocks.insert(After);
  for (PHINode &Phi : Join->phis())
    Depends[&Phi] = OnThread;
  InRegion.insert(R.Blocks.begin() + 1, R.Blocks.end());
  return all_of(drop_begin(R.Blocks), [&](BasicBlock *Inner) {
    return !hasStore(Inner) &&
           all_of(predecessors(Inner),
                  [&](BasicBlock *From) { return R.Blocks.contains(From); });
  });
}

/// Each branch must be the same all along x, or a bounds check, or in a region.
bool StreamFinder::followControl() {
  auto LeadsToStore = [](BasicBlock *From) {
    return any_of(depth_first(From), hasStore);
  };
  for (BasicBlock *Current : ReversePostOrderTraversal<Function *>(&F)) {
    for (Instruction &I : *Current) {
      unsigned Kinds = InRegion.contains(Current) ? unsigned(OnThread) : 0;
      for (Value *Operand : I.operands())
        Kinds |= Depends.lookup(Operand);
      Depends[&I] |= Kinds;
    }
    Instruction *End = Current->getTerminator();
    if (InRegion.contains(Current) || !Depends.lookup(End))
      continue;
    auto *Branch = compat::asConditionalBranch(End);
    bool Stays = Branch && LeadsToStore(Branch->getSuccessor(0));
    if (Branch && Stays != LeadsToStore(Branch->getSuccessor(1))
            ? !addChecks(Branch->getCondition(), Stays)
            : !addRegion(*Current))
      return false;
  }
  return true;
}

/// 0 unless lanes of that type fit side by side in a vector.
static int64_t elementBytes(Instruction &Access) {
  Type *T = getLoadStoreType(&Access);
  uint64_t Bits = T->getPrimitiveSizeInBits();
  return is_contained({8U, 16U, 32U, 64U}, Bits) &&
                 T->getScalarSizeInBits() >= 8
             ? int64_t(Bits / 8)
             : 0;
}

/// \p Rest is the offset of \p Access in a block's first thread.
bool StreamFinder::assumeAligned(Instruction &Access, const Polynomial &Rest) {
  int64_t Bytes = elementBytes(Access);
  std::vector<Polynomial> Multiples = Found.Merged.Multiples;
  for (const auto &[Factors, Coefficient] : Rest.terms()) {
    if (Coefficient % (Bytes * Found.Merged.Count) == 0)
      continue;
    Polynomial Elements = std::abs(Coefficient / Bytes);
    for (const LaunchValue &V : Factors)
      if (V.What != LaunchValue::Local)
        Elements = Elements * V;
    if (Coefficient % Bytes || Elements.isConstant() ||
        !Launch.canPass(Elements))
      return false;
    if (!is_contained(Multiples, Elements))
      Multiples.push_back(Elements);
  }
  const auto *Base = Launch.Arguments.find(
      SplitAddress(getLoadStorePointerOperand(&Access), F.getDataLayout())
          .Base);
  if (Base == Launch.Arguments.end() ||
      !Launch.require(0 - Polynomial(Base->second), Odds::Sometimes))
    return false;
  Found.Merged.Multiples = Multiples;
  return true;
}

bool StreamFinder::findAccesses() {
  constexpr int64_t MaxLanes = 8;
  SmallVector<std::pair<Instruction *, Polynomial>> InRow;
  int64_t Lanes = MaxLanes;
  size_t Gathers = 0;
  for (Instruction &I : instructions(F)) {
    Value *Pointer = getLoadStorePointerOperand(&I);
    if (!Pointer || (isa<LoadInst>(I) && !(isGlobalAccess(I) &&
                                           Depends.lookup(Pointer) & OnThread)))
      continue;
    SplitAddress Address(Pointer, F.getDataLayout());
    Polynomial Offset;
    bool IsLinear = Launch.attempt([&] {
      Offset = Address.offset(Launch) + Address.Fixed.getSExtValue();
      return isMadeOfReads(Offset) && !Depends.lookup(Address.Base);
    });
    // Lanes would drive the addresses of a warp even further apart.
    int64_t Bytes = elementBytes(I);
    if (IsLinear && (!Bytes || !(Offset.slope(*Thread) == Bytes)))
      return false;
    if (IsLinear && !InRegion.contains(I.getParent())) {
      InRow.emplace_back(&I, Offset - Polynomial(*Thread) * Bytes);
      Lanes = std::min(Lanes, PointerAlignment / Bytes);
    } else if (isa<StoreInst>(I)) {
      return false;
    } else {
      ++Gathers;
    }
  }
  Found.Merged.Count = Lanes;

  int64_t Streamed = 0;
  for (auto &[I, Rest] : InRow)
    if (assumeAligned(*I, Rest)) {
      Found.Wide.insert(I);
      Streamed += elementBytes(*I);
    } else if (isa<StoreInst>(I)) {
      return false;
    } else {
      ++Gathers;
    }
  // With more than this for each byte, a GPU is busy with arithmetic.
  constexpr int64_t WorkPerByte = 16, WorkPerThread = 32;
  return Streamed && Gathers <= Found.Wide.size() &&
         costOf(F).Work <= WorkPerThread + WorkPerByte * Streamed;
}

bool StreamFinder::run(uint32_t LeastThreads) {
  Polynomial Width = Launch.valueOf({LaunchValue::Block, 0}),
             Blocks = Launch.valueOf({LaunchValue::Grid, 0}), All = 1;
  if (!Width.isConstant() || costOf(F).Loops)
    return false;
  Found.Threads = Width.coefficient({});
  // The threads of one warp must stay in one warp.
  if (!isPowerOf2_32(Found.Threads) &&
      Found.Threads % std::max(warpSizeOf(F, A), unsigned(A.WarpSize)))
    return false;
  if (!findReads() || !followControl() || !findAccesses())
    return false;
  int64_t Lanes = Found.Merged.Count;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    All = All * Launch.valueOf({LaunchValue::Block, Axis}) *
          Launch.valueOf({LaunchValue::Grid, Axis});
  return Found.Threads % Lanes == 0 &&
         Launch.require(INT32_MAX - Blocks * Width, Odds::Sometimes) &&
         Launch.require(Blocks - Lanes, Odds::Sometimes) &&
         Launch.require(All - Lanes * LeastThreads, Odds::Sometimes);
}

std::optional<Streams> subarch::findStreams(Function &Copy, const Arch &A,
                                            Formulas &Launch,
                                            uint32_t LeastThreads,
                                            FunctionAnalysisManager &AM) {
  StreamFinder Finder(Copy, A, Launch, AM);
  if (!Finder.run(LeastThreads))
    return std::nullopt;
  return std::move(Finder.Found);
}
