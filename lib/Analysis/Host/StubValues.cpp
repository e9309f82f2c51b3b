//===- StubValues.cpp - The values in a kernel's arguments ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A structure that is passed by value reaches a stub in memory, or packed into
// integers. This finds its fields there, so that each is read off a launch as a
// plain argument is.
//
//===----------------------------------------------------------------------===//

#include "StubValues.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace subarch;

static constexpr StringLiteral BundleName = "subarch.fields";

/// Adds the integers and pointers of a \p T at \p Place.
static void addFields(Type *T, LaunchValue Place, const DataLayout &Layout,
                      SmallVectorImpl<StubValue> &Values) {
  constexpr size_t MaxValues = 48, MaxElements = 8;
  auto AddAt = [&](Type *Part, uint64_t Offset) {
    LaunchValue Inner = Place;
    Inner.Offset += Offset;
    addFields(Part, Inner, Layout, Values);
  };
  if (auto *Struct = dyn_cast<StructType>(T)) {
    // One member of a union may be written only in part.
    if (Struct->isLiteral() || !Struct->getName().starts_with("union."))
      for (auto [Index, Field] : enumerate(Struct->elements()))
        AddAt(Field, Layout.getStructLayout(Struct)->getElementOffset(Index));
  } else if (auto *Array = dyn_cast<ArrayType>(T)) {
    // Padding is an array of bytes.
    if (Type *Element = Array->getElementType();
        Array->getNumElements() <= MaxElements && !Element->isIntegerTy(8))
      for (uint64_t I = 0; I < Array->getNumElements(); ++I)
        AddAt(Element, I * Layout.getTypeAllocSize(Element));
  } else if (T->isIntOrPtrTy() && Layout.getTypeSizeInBits(T) <= 64 &&
             Layout.typeSizeEqualsStoreSize(T) && Values.size() < MaxValues) {
    Place.Bits = T->getScalarSizeInBits();
    Place.What = Place.Bits ? LaunchValue::Integer : LaunchValue::Misalignment;
    Values.push_back({Place});
  }
}

/// Finds the parameter that the stub writes over \p V, at \p Offset from
/// \p Address. The calling convention may pack a structure into integers.
static void findSource(const Value &Address, int64_t Offset,
                       const DataLayout &Layout, StubValue &V) {
  int64_t Bytes = V.Value.Bits ? V.Value.Bits / 8 : Layout.getPointerSize();
  for (const User *U : Address.users()) {
    if (auto *Step = dyn_cast<GetElementPtrInst>(U)) {
      if (APInt Further(Layout.getIndexSizeInBits(0), 0);
          Step->accumulateConstantOffset(Layout, Further))
        findSource(*Step, Offset - Further.getSExtValue(), Layout, V);
    } else if (auto *Copy = dyn_cast<MemCpyInst>(U)) {
      if (Copy->getRawDest() == &Address && isa<AllocaInst>(Copy->getSource()))
        findSource(*Copy->getSource(), Offset, Layout, V);
    } else if (auto *Store = dyn_cast<StoreInst>(U)) {
      auto *Source = dyn_cast<Argument>(Store->getValueOperand());
      if (Source && Store->getPointerOperand() == &Address && Offset >= 0 &&
          Offset + Bytes <=
              int64_t(Layout.getTypeStoreSize(Source->getType())) &&
          (V.Value.Bits ? Source->getType()->isIntegerTy()
                        : Source->getType()->isPointerTy()))
        std::tie(V.Source, V.OffsetInSource) = std::tie(Source, Offset);
    }
  }
}

void subarch::addValuesIn(Value &Slot, unsigned Index, const DataLayout &Layout,
                          SmallVectorImpl<StubValue> &Values) {
  auto *Local = dyn_cast<AllocaInst>(&Slot);
  auto *Passed = dyn_cast<Argument>(&Slot);
  Type *T = Local    ? Local->getAllocatedType()
            : Passed ? Passed->getParamByValType()
                     : nullptr;
  if (!T)
    return;
  size_t First = Values.size();
  addFields(T, {LaunchValue::Integer, Index}, Layout, Values);
  for (StubValue &V : drop_begin(Values, First)) {
    V.IsField = Passed || !T->isPointerTy();
    if (Passed)
      std::tie(V.Source, V.OffsetInSource) = std::tie(Passed, V.Value.Offset);
    else
      findSource(Slot, V.Value.Offset, Layout, V);
  }
}

static bool isExposed(const StubValue &V) { return V.IsField && V.Source; }

void subarch::exposeFields(CallBase &Call, const StubBody &Stub) {
  if (Call.hasOperandBundles() || none_of(Stub.Values, isExposed))
    return;
  IRBuilder<> B(&Call);
  SmallVector<Value *> Fields;
  for (const StubValue &V : make_filter_range(Stub.Values, isExposed)) {
    Value *Source = Call.getArgOperand(V.Source->getArgNo());
    Type *T = B.getPtrTy();
    if (V.Value.Bits)
      T = B.getIntNTy(V.Value.Bits);
    if (V.Source->hasByValAttr())
      Source = B.CreateAlignedLoad(
          T, B.CreateConstGEP1_32(B.getInt8Ty(), Source, V.OffsetInSource),
          Align(1));
    else if (V.Value.Bits)
      Source = B.CreateTrunc(
          B.CreateLShr(Source, uint64_t(V.OffsetInSource) * 8), T);
    Fields.push_back(Source);
  }
  // A structure whose own address is passed would stay in memory.
  BasicBlock &Entry = Call.getFunction()->getEntryBlock();
  for (Use &U : Call.args())
    if (Type *T = Call.getParamByValType(U.getOperandNo())) {
      Value *Copy = IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(T);
      B.CreateMemCpy(Copy, Align(1), U, Align(1),
                     Call.getDataLayout().getTypeAllocSize(T));
      U = Copy;
    }
  CallBase::Create(&Call, OperandBundleDef(BundleName.str(), Fields),
                   Call.getIterator());
  Call.eraseFromParent();
}

SmallVector<Use *> subarch::operandsOf(CallBase &Call, const StubBody &Stub) {
  SmallVector<Use *> Operands;
  // Through a pointer, the fields may be those of another kernel.
  bool HasFields = Call.getCalledOperand() == Stub.Launch->getFunction() &&
                   Call.getOperandBundle(BundleName);
  unsigned Next = HasFields ? Call.getBundleOperandsStartIndex() : 0;
  for (const StubValue &V : Stub.Values)
    Operands.push_back(!V.Source ? nullptr
                       : !V.IsField
                           ? &Call.getArgOperandUse(V.Source->getArgNo())
                       : HasFields ? &Call.getOperandUse(Next++)
                                   : nullptr);
  return Operands;
}
