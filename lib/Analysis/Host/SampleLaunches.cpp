//===- SampleLaunches.cpp - Makes up launches from host code --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SampleLaunches.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include <random>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace subarch;

namespace {

/// Computes host values from made-up inputs of up to Magnitude bits.
class Evaluator {
public:
  Evaluator(unsigned Magnitude, unsigned Seed)
      : Magnitude(Magnitude), Random(Seed) {}

  int64_t input(unsigned Bits);
  ConstantInt *valueOf(Value *V, unsigned Depth = 0);
  void assign(Value *V, uint64_t N);

  /// With 0, an input is 0 and a counter is at its start.
  unsigned Magnitude;
  bool HasOverflowed = false;
  /// Whether it has taken for an input what may be computed from others.
  bool HasLostTrack = false;

private:
  Constant *compute(Instruction &I, unsigned Depth);
  Constant *load(LoadInst &Load);

  std::mt19937 Random;
  DenseMap<Value *, ConstantInt *> Values;
  /// By base and offset. Two loads of one variable mostly agree.
  DenseMap<std::pair<Value *, int64_t>, int64_t> Memory;
};

} // namespace

int64_t Evaluator::input(unsigned Bits) {
  if (!Magnitude || Bits == 1)
    return Magnitude && Random() % 2;
  unsigned Top = std::min(Magnitude, Bits - 1) - 1;
  Top -= Random() % (Top / 4 + 1);
  return int64_t((1U << Top) + Random() % (1U << Top));
}

void Evaluator::assign(Value *V, uint64_t N) {
  if (isa<Constant>(V) || !V->getType()->isIntegerTy())
    return;
  Values[V] = ConstantInt::get(
      V->getContext(),
      APInt(64, N).zextOrTrunc(V->getType()->getIntegerBitWidth()));
  if (auto *Cast = dyn_cast<CastInst>(V))
    assign(Cast->getOperand(0), N);
}

Constant *Evaluator::load(LoadInst &Load) {
  APInt Offset(Load.getDataLayout().getIndexSizeInBits(0), 0);
  Value *Base = Load.getPointerOperand()->stripAndAccumulateConstantOffsets(
      Load.getDataLayout(), Offset, true);
  if (auto *Pointer = dyn_cast<LoadInst>(Base))
    Base = Pointer->getPointerOperand();
  unsigned Bits = Load.getType()->getIntegerBitWidth();
  int64_t N = Memory.try_emplace({Base, Offset.getSExtValue()}, input(Bits))
                  .first->second;
  return ConstantInt::get(Load.getContext(), APInt(64, N).zextOrTrunc(Bits));
}

/// Null for what counts as an input.
Constant *Evaluator::compute(Instruction &I, unsigned Depth) {
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return load(*Load);
  if (auto *Phi = dyn_cast<PHINode>(&I)) {
    Use *In = find_if(Phi->incoming_values(), IsaPred<ConstantInt>);
    if (Magnitude || In == Phi->op_end())
      In = Phi->op_begin() + Random() % Phi->getNumOperands();
    return valueOf(*In, Depth);
  }
  if (isa<FreezeInst>(I))
    return valueOf(I.getOperand(0), Depth);
  HasLostTrack |= isa<FPToSIInst, FPToUIInst>(I) ||
                  (isa<CallBase>(I) && !isa<MinMaxIntrinsic>(I));
  if (!isa<BinaryOperator, CastInst, ICmpInst, SelectInst, MinMaxIntrinsic>(I))
    return nullptr;
  // The upper half of a packed structure is an input of its own.
  if (match(&I, m_LShr(m_Value(), m_SpecificInt(32))))
    return nullptr;
  SmallVector<Constant *> Operands;
  for (Value *Operand : I.operands())
    if (!Operands.emplace_back(
            Operand->getType()->isIntegerTy() ? valueOf(Operand, Depth)
            : dyn_cast<Function>(Operand)     ? cast<Constant>(Operand)
                                              : nullptr))
      return nullptr;
  if (I.getOpcode() == Instruction::Mul) {
    bool Overflows = false;
    APInt Product = Operands[0]->getUniqueInteger().smul_ov(
        Operands[1]->getUniqueInteger(), Overflows);
    HasOverflowed |= Overflows;
    if (Overflows)
      return ConstantInt::get(I.getContext(),
                              APInt::getSignedMaxValue(Product.getBitWidth()));
  }
  return ConstantFoldInstOperands(&I, Operands, I.getDataLayout());
}

ConstantInt *Evaluator::valueOf(Value *V, unsigned Depth) {
  if (auto *N = dyn_cast<ConstantInt>(V))
    return N;
  if (ConstantInt *Known = Values.lookup(V))
    return Known;
  // This also serves a loop that comes round to V.
  unsigned Bits = V->getType()->getIntegerBitWidth();
  ConstantInt *Result = Values[V] =
      ConstantInt::get(V->getContext(), APInt(Bits, input(Bits)));
  constexpr unsigned MaxDepth = 16;
  if (auto *I = dyn_cast<Instruction>(V); I && Depth < MaxDepth)
    if (auto *N = dyn_cast_or_null<ConstantInt>(compute(*I, Depth + 1)))
      Result = Values[V] = N;
  return Result;
}

static int64_t guessArgument(const LaunchValue &Argument, Use *Operand,
                             Evaluator &Inputs) {
  if (Argument.What == LaunchValue::Misalignment) {
    auto *Step = Operand ? dyn_cast<GetElementPtrInst>(*Operand) : nullptr;
    // An offset that is computed is round once the sizes are large.
    constexpr unsigned Large = 16;
    return Step && !keepsAlignment(*Step) &&
           (Step->hasAllConstantIndices() || Inputs.Magnitude < Large);
  }
  return Operand ? Inputs.valueOf(*Operand)
                       ->getValue()
                       .zext(Argument.Bits)
                       .getSExtValue()
                 : Inputs.input(Argument.Bits);
}

std::vector<LaunchSample> subarch::guessLaunches(const LaunchOperands &Operands,
                                                 const LaunchSite &Site,
                                                 const Dim3 &Block) {
  std::vector<LaunchSample> Samples;
  for (unsigned Magnitude : {1, 2, 3, 5, 7, 9, 11, 13, 15, 18, 21, 25, 29}) {
    Evaluator Inputs(Magnitude, Magnitude);
    LaunchSample Sample{{}, true};
    bool IsLegal = true;
    for (auto [V, Operand] : Operands)
      if (V.What == LaunchValue::Block) {
        Sample.Values[V] = ValueRange::exactly(Block[V.Index]);
        if (Operand)
          Inputs.assign(*Operand, Block[V.Index]);
      }
    for (auto [V, Operand] : Operands)
      if (V.What == LaunchValue::Grid) {
        int64_t Size = Operand ? Inputs.valueOf(*Operand)->getSExtValue()
                               : Inputs.input(16);
        Interval Proved = Site.Grid[V.Index];
        IsLegal &= Size > 0 && !Inputs.HasOverflowed;
        Sample.Values[V] = ValueRange::exactly(
            std::clamp<int64_t>(Size, Proved.Min, Proved.Max));
      }
    if (!IsLegal)
      continue;
    // What does not size the grid may well be 0, as a flag or an offset is.
    if (Samples.empty())
      Inputs.Magnitude = 0;
    // Or it may be far more than the grid covers.
    else if (Samples.size() == 1 && !Inputs.HasLostTrack)
      Inputs.Magnitude = 21;
    for (auto [V, Operand] : Operands)
      if (ValueRange Proved = Site.Arguments.rangeOf(V); V.isArgument())
        Sample.Values[V] = ValueRange::exactly(std::clamp(
            guessArgument(V, Operand, Inputs), Proved.Min, Proved.Max));
    if (!is_contained(Samples, Sample))
      Samples.push_back(std::move(Sample));
  }
  return Samples;
}
