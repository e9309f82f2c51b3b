//===- WarpQueries.cpp - Sizes made from the queried warp size ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "WarpQueries.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace subarch;

/// Whether \p Call writes the warp size to \p Offset bytes from \p Base.
static bool asksForWarpSize(const CallBase &Call, const Value *Base,
                            int64_t Offset, Vendor V) {
  // These are cudaDevAttrWarpSize and hipDeviceAttributeWarpSize, and the place
  // of warpSize in the properties of both since CUDA 10 and HIP 6.
  const uint64_t Key = byVendor(V, 10, 87);
  constexpr int64_t Field = 308;
  if (Call.arg_size() < 2 || Call.getArgOperand(0) != Base)
    return false;
  StringRef Name = Call.getCalledOperand()->getName();
  auto *Asked = dyn_cast<ConstantInt>(Call.getArgOperand(1));
  return Name.ends_with("DeviceGetAttribute")
             ? !Offset && Asked && Asked->equalsInt(Key)
             : Name.contains("GetDeviceProperties") && Offset == Field;
}

namespace {

class WarpEvaluator {
public:
  WarpEvaluator(Vendor V, uint32_t WarpSize) : V(V), WarpSize(WarpSize) {}

  Constant *valueOf(Value *Size, unsigned Depth);

  /// How often the answer has been used.
  unsigned Answers = 0;

private:
  Constant *firstFromAnswer(ArrayRef<Value *> Choices, unsigned Depth);
  Constant *valueOfLoad(LoadInst &Load, unsigned Depth);

  Vendor V;
  uint32_t WarpSize;
  unsigned Budget = 256;
};

} // namespace

/// The other choices are mostly defaults, for a query that fails.
Constant *WarpEvaluator::firstFromAnswer(ArrayRef<Value *> Choices,
                                         unsigned Depth) {
  for (Value *Choice : Choices) {
    unsigned Before = Answers;
    if (Constant *N = valueOf(Choice, Depth); N && Answers > Before)
      return N;
    Answers = Before;
  }
  return nullptr;
}

Constant *WarpEvaluator::valueOfLoad(LoadInst &Load, unsigned Depth) {
  int64_t Offset = 0;
  Value *Base = GetPointerBaseWithConstantOffset(Load.getPointerOperand(),
                                                 Offset, Load.getDataLayout());
  if (!isa<AllocaInst, GlobalVariable>(Base))
    return nullptr;
  SmallVector<Value *> Stored;
  for (User *U : Base->users())
    if (auto *Call = dyn_cast<CallBase>(U);
        Call && Load.getType()->isIntegerTy(32) &&
        asksForWarpSize(*Call, Base, Offset, V)) {
      ++Answers;
      return ConstantInt::get(Load.getType(), WarpSize);
    } else if (isa<StoreInst>(U) && !Offset &&
               U->getOperand(0)->getType() == Load.getType()) {
      Stored.push_back(U->getOperand(0));
    }
  return firstFromAnswer(Stored, Depth);
}

Constant *WarpEvaluator::valueOf(Value *Size, unsigned Depth) {
  auto *I = dyn_cast<Instruction>(Size);
  if (!I || !Depth-- || !Budget)
    return dyn_cast<Constant>(Size);
  --Budget;
  if (auto *Load = dyn_cast<LoadInst>(I))
    return valueOfLoad(*Load, Depth);
  SmallVector<Value *> Operands(I->operands());
  if (isa<PHINode>(I))
    return firstFromAnswer(Operands, Depth);
  if (!isa<BinaryOperator, CastInst, ICmpInst, SelectInst, FreezeInst,
           MinMaxIntrinsic>(I))
    return nullptr;
  SmallVector<Constant *> Values;
  for (Value *Operand : Operands)
    if (!Values.emplace_back(valueOf(Operand, Depth)))
      return isa<SelectInst>(I)
                 ? firstFromAnswer(ArrayRef(Operands).drop_front(), Depth)
                 : nullptr;
  return ConstantFoldInstOperands(I, Values, I->getDataLayout());
}

std::optional<uint64_t> subarch::valueForWarpSize(Value &Size, Vendor V,
                                                  uint32_t WarpSize) {
  constexpr unsigned MaxDepth = 12;
  WarpEvaluator Evaluator(V, WarpSize);
  auto *N = dyn_cast_or_null<ConstantInt>(Evaluator.valueOf(&Size, MaxDepth));
  if (!N || !Evaluator.Answers)
    return std::nullopt;
  return N->getLimitedValue();
}
