//===- Stub.cpp - The launch inside a host stub ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Analysis/Host/Stub.h"
#include "StubValues.h"
#include "subarch/Facts/FactsFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace subarch;

/// Unpacks the dim3 that starts at argument \p Next, and moves past it.
static bool unpackDim3(IRBuilder<> &B, CallBase &Call, unsigned &Next,
                       SmallVectorImpl<Value *> &Sizes) {
  if (Next + 1 >= Call.arg_size() || !Call.getDataLayout().isLittleEndian())
    return false;
  Value *XY = Call.getArgOperand(Next++), *Z = nullptr;
  if (XY->getType() == ArrayType::get(B.getInt64Ty(), 2)) {
    Z = B.CreateExtractValue(XY, 1);
    XY = B.CreateExtractValue(XY, 0);
  } else if (XY->getType()->isIntegerTy(64) &&
             Call.getArgOperand(Next)->getType()->isIntegerTy(32)) {
    Z = Call.getArgOperand(Next++);
  } else {
    return false;
  }
  for (Value *Size : {XY, B.CreateLShr(XY, 32), Z})
    Sizes.push_back(B.CreateTrunc(Size, B.getInt32Ty()));
  return true;
}

bool subarch::unpackSizes(IRBuilder<> &B, CallBase &Call, unsigned Next,
                          unsigned Gap, SmallVectorImpl<Value *> &Operands) {
  for (int Shapes = 0; Shapes < 2; ++Shapes)
    if (!unpackDim3(B, Call, Next, Operands))
      return false;
  Next += Gap;
  if (Next >= Call.arg_size() ||
      !Call.getArgOperand(Next)->getType()->isIntegerTy())
    return false;
  Operands.push_back(B.CreateZExt(Call.getArgOperand(Next), B.getInt64Ty()));
  return true;
}

Value *subarch::createContains(IRBuilder<> &B, Interval Allowed, Value *Size) {
  return B.CreateICmpULE(B.CreateSub(Size, B.getInt32(Allowed.Min)),
                         B.getInt32(Allowed.Max - Allowed.Min));
}

Value *subarch::createContains(IRBuilder<> &B, ValueRange Allowed, Value *N) {
  Constant *Min = ConstantInt::getSigned(N->getType(), Allowed.Min),
           *Max = ConstantInt::getSigned(N->getType(), Allowed.Max);
  if (Allowed.isExact())
    return B.CreateICmpEQ(N, Min);
  return B.CreateICmpULE(B.CreateSub(N, Min), B.CreateSub(Max, Min));
}

/// The stub's parameter that \p Slot holds, if it is an integer.
static const Argument *integerIn(const AllocaInst &Slot) {
  if (!Slot.getAllocatedType()->isIntegerTy() ||
      Slot.getAllocatedType()->getIntegerBitWidth() > 64)
    return nullptr;
  for (const User *U : Slot.users())
    if (auto *Store = dyn_cast<StoreInst>(U);
        Store && Store->getPointerOperand() == &Slot) {
      const Value *Stored = Store->getValueOperand();
      // A bool is widened to a byte.
      auto *Widened = dyn_cast<ZExtInst>(Stored);
      return dyn_cast<Argument>(Widened ? Widened->getOperand(0) : Stored);
    }
  return nullptr;
}

std::optional<StubBody> StubBody::read(const HostKernel &K) {
  StubBody Body;
  for (Instruction &I : instructions(*K.Stub))
    if (auto *Call = dyn_cast<CallBase>(&I);
        Call && classifyRuntimeCall(*Call) == RuntimeCall::Launch &&
        std::exchange(Body.Launch, Call))
      return std::nullopt;
  // The arguments come before the shared memory and the stream.
  constexpr unsigned FromEnd = 3;
  if (!Body.Launch || Body.Launch->arg_size() <= FromEnd ||
      Body.Launch->getArgOperand(0) != K.Handle)
    return std::nullopt;
  const Value *Array =
      Body.Launch->getArgOperand(Body.Launch->arg_size() - FromEnd);

  SmallVector<StubValue> Others;
  const DataLayout &Layout = K.Stub->getDataLayout();
  for (Instruction &I : instructions(*K.Stub)) {
    auto *Store = dyn_cast<StoreInst>(&I);
    APInt Offset(Layout.getIndexSizeInBits(0), 0);
    if (!Store || Store->getPointerOperand()->stripAndAccumulateConstantOffsets(
                      Layout, Offset, true) != Array)
      continue;
    ++Body.ParameterCount;
    auto *Slot = dyn_cast<AllocaInst>(Store->getValueOperand());
    unsigned Index = Offset.getZExtValue() / Layout.getPointerSize();
    if (const Argument *Parameter = Slot ? integerIn(*Slot) : nullptr) {
      unsigned Bits = Slot->getAllocatedType()->getIntegerBitWidth();
      Body.Values.push_back(
          {{LaunchValue::Integer, Index, 0, Bits}, false, Parameter});
    } else {
      addValuesIn(*Store->getValueOperand(), Index, Layout, Others);
    }
  }
  append_range(Body.Values, Others);
  return Body;
}

std::string StubBody::profileParameters() const {
  SmallVector<std::string> Types(ParameterCount, "_");
  for (const StubValue &V : Values)
    if (!V.IsField && V.Value.Bits && V.Value.Index < Types.size())
      Types[V.Value.Index] = "i" + utostr(V.Value.Bits);
  return "(" + join(Types, ",") + ")";
}

Profile::Key StubBody::profileKey(const HostKernel &K) const {
  // Not the whole path, so that a profile survives a move of the tree.
  StringRef File =
      sys::path::filename(K.Stub->getParent()->getSourceFileName());
  return {withoutFileHash(K.DeviceName).str(),
          K.Stub->hasLocalLinkage() ? json::fixUTF8(File) : "",
          profileParameters()};
}
