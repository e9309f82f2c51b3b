//===- GlobalIndices.cpp - 64-bit indices that fit 32 bits ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A limit on work-items ties the grid to the block, which no range on either
// can say unless the block is exact.
//
//===----------------------------------------------------------------------===//

#include "GlobalIndices.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace subarch;

namespace {

class IndexMatcher {
public:
  IndexMatcher(const ReadMap &Reads, const LaunchFacts &Facts)
      : Reads(Reads), Facts(Facts) {}

  /// Whether \p I is at most the number of work-items along one axis.
  bool fits(Instruction &I) const;

private:
  std::optional<LaunchRead> readOf(Value *V) const;
  bool is(Value *V, LaunchRead Read) const;
  std::optional<unsigned> blockSizeTimes(Quantity Factor, Value *V) const;

  const ReadMap &Reads;
  const LaunchFacts &Facts;
};

} // namespace

/// Looks through the casts that keep any 32-bit value.
static Instruction *withoutWidening(Value *V) {
  while ((isa<ZExtInst>(V) || isa<TruncInst>(V)) &&
         V->getType()->getScalarSizeInBits() >= 32)
    V = cast<Instruction>(V)->getOperand(0);
  return dyn_cast<Instruction>(V);
}

std::optional<LaunchRead> IndexMatcher::readOf(Value *V) const {
  Instruction *I = withoutWidening(V);
  if (const auto *Found = Reads.find(I); Found != Reads.end())
    return Found->second;
  // The device library counts the whole blocks, and then any partial one.
  Value *Whole, *Rest;
  if (!I || I->getType()->getScalarSizeInBits() < 32 ||
      !match(I, m_c_Add(m_Value(Whole),
                        m_ZExt(m_SpecificICmp(ICmpInst::ICMP_NE, m_Value(Rest),
                                              m_Zero())))))
    return std::nullopt;
  // AMDGPU's own pass may have just made the remainder 0.
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (is(Whole, {Quantity::WholeBlocks, Axis}) &&
        (match(Rest, m_Zero()) || is(Rest, {Quantity::Remainder, Axis})))
      return LaunchRead{Quantity::GridSize, Axis};
  return std::nullopt;
}

bool IndexMatcher::is(Value *V, LaunchRead Read) const {
  const auto *Found = Reads.find(withoutWidening(V));
  return Found != Reads.end() && Found->second == Read;
}

/// The axis, if \p V is the product of the block size and \p Factor along it.
std::optional<unsigned> IndexMatcher::blockSizeTimes(Quantity Factor,
                                                     Value *V) const {
  Instruction *Product = withoutWidening(V);
  if (!Product || Product->getOpcode() != Instruction::Mul ||
      Product->getType()->getScalarSizeInBits() < 32)
    return std::nullopt;
  for (unsigned Operand : {0, 1})
    if (std::optional<LaunchRead> Size = readOf(Product->getOperand(Operand));
        Size &&
        is_contained({Quantity::BlockSize, Quantity::LocalSize}, Size->What) &&
        readOf(Product->getOperand(1 - Operand)) ==
            LaunchRead{Factor, Size->Axis})
      return Size->Axis;
  return std::nullopt;
}

bool IndexMatcher::fits(Instruction &I) const {
  if (I.getOpcode() == Instruction::Add)
    return any_of(seq(2), [&](unsigned Operand) {
      std::optional<unsigned> Axis =
          blockSizeTimes(Quantity::BlockID, I.getOperand(Operand));
      return Axis && is(I.getOperand(1 - Operand), {Quantity::ThreadID, *Axis});
    });
  // A partial block would count as a whole one.
  return I.getOpcode() == Instruction::Mul &&
         (blockSizeTimes(Quantity::BlockID, &I) ||
          blockSizeTimes(Quantity::WholeBlocks, &I) ||
          (Facts.Uniform && blockSizeTimes(Quantity::GridSize, &I)));
}

SmallVector<BinaryOperator *>
subarch::findWideIndices(Function &F, const ReadMap &Reads,
                         const LaunchFacts &Facts) {
  IndexMatcher Matcher(Reads, Facts);
  SmallVector<BinaryOperator *> Wide;
  for (Instruction &I : instructions(F))
    if (I.getType()->isIntegerTy(64) && Matcher.fits(I))
      Wide.push_back(cast<BinaryOperator>(&I));
  return Wide;
}

bool subarch::narrowIndices(ArrayRef<BinaryOperator *> Wide) {
  for (BinaryOperator *I : Wide) {
    IRBuilder<> B(I);
    Value *Left = B.CreateTrunc(I->getOperand(0), B.getInt32Ty());
    Value *Right = B.CreateTrunc(I->getOperand(1), B.getInt32Ty());
    Value *Narrow = I->getOpcode() == Instruction::Mul
                        ? B.CreateNUWMul(Left, Right)
                        : B.CreateNUWAdd(Left, Right);
    I->replaceAllUsesWith(B.CreateZExt(Narrow, I->getType()));
    I->eraseFromParent();
  }
  return !Wide.empty();
}
