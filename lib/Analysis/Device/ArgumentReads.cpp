//===- ArgumentReads.cpp - Reads of a kernel's arguments ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Analysis/Device/ArgumentReads.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace subarch;

static LaunchValue at(LaunchValue Place, uint64_t Further) {
  Place.Offset += Further;
  return Place;
}

/// \p Place, with the kind and the width that a \p T has there.
static std::optional<LaunchValue> holding(Type *T, LaunchValue Place) {
  if (!T->isIntOrPtrTy() || T->getScalarSizeInBits() > 64)
    return std::nullopt;
  Place.Bits = T->isIntegerTy(1) ? 8 : T->getScalarSizeInBits();
  Place.What = Place.Bits ? LaunchValue::Integer : LaunchValue::Misalignment;
  return Place;
}

static void addValue(Value &V, LaunchValue Place, const DataLayout &Layout,
                     ArgumentReadMap &Reads) {
  if (std::optional<LaunchValue> Read = holding(V.getType(), Place))
    Reads[&V] = *Read;
  if (!V.getType()->isAggregateType())
    return;
  Type *I32 = Type::getInt32Ty(V.getContext());
  for (User *U : V.users())
    if (auto *Part = dyn_cast<ExtractValueInst>(U)) {
      SmallVector<Value *> Path = {ConstantInt::get(I32, 0)};
      for (unsigned Index : Part->indices())
        Path.push_back(ConstantInt::get(I32, Index));
      addValue(*Part,
               at(Place, Layout.getIndexedOffsetInType(V.getType(), Path)),
               Layout, Reads);
    }
}

/// Returns false if the memory at \p Address may be written.
static bool addLoads(Value &Address, std::optional<LaunchValue> Place,
                     const DataLayout &Layout, ArgumentReadMap &Reads) {
  bool IsOnlyRead = true;
  for (Use &U : Address.uses()) {
    User &By = *U.getUser();
    if (auto *Load = dyn_cast<LoadInst>(&By)) {
      if (Place && Load->isSimple())
        addValue(*Load, *Place, Layout, Reads);
    } else if (auto *Step = dyn_cast<GetElementPtrInst>(&By)) {
      APInt Offset(Layout.getIndexTypeSizeInBits(Address.getType()), 0);
      bool IsFixed = Place && Step->accumulateConstantOffset(Layout, Offset) &&
                     Offset.isIntN(16);
      IsOnlyRead &=
          addLoads(By,
                   IsFixed ? std::optional(at(*Place, Offset.getZExtValue()))
                           : std::nullopt,
                   Layout, Reads);
    } else if (isa<AddrSpaceCastInst>(By)) {
      IsOnlyRead &= addLoads(By, Place, Layout, Reads);
    } else {
      IsOnlyRead &= isa<MemTransferInst>(By) && U.getOperandNo() == 1;
    }
  }
  return IsOnlyRead;
}

ArgumentReadMap subarch::findArgumentReads(Function &Kernel) {
  const DataLayout &Layout = Kernel.getDataLayout();
  ArgumentReadMap Reads;
  for (Argument &Parameter : Kernel.args()) {
    LaunchValue Place{LaunchValue::Integer, Parameter.getArgNo()};
    ArgumentReadMap Fields;
    if (!Parameter.getPointeeInMemoryValueType())
      addValue(Parameter, Place, Layout, Reads);
    else if (addLoads(Parameter, Place, Layout, Fields))
      for (const auto &Field : Fields)
        Reads.insert(Field);
  }
  return Reads;
}

Type *subarch::typeOfArgument(const Function &Kernel, const LaunchValue &V) {
  if (V.Index >= Kernel.arg_size())
    return nullptr;
  const Argument &Parameter = *Kernel.getArg(V.Index);
  Type *T = Parameter.getPointeeInMemoryValueType();
  T = T ? T : Parameter.getType();
  APInt Offset(64, V.Offset);
  while (T->isAggregateType()) {
    if (Offset.uge(Kernel.getDataLayout().getTypeAllocSize(T)))
      return nullptr;
    Kernel.getDataLayout().getGEPIndexForOffset(T, Offset);
  }
  return Offset.isZero() ? T : nullptr;
}

Expected<ArgumentFacts> subarch::fitArguments(const Function &Kernel,
                                              const ArgumentFacts &Declared) {
  ArgumentFacts Fitted;
  for (auto [Place, Range] : Declared.Arguments) {
    std::string Name =
        "argument " + utostr(Place.Index) +
        (Place.Offset ? " at offset " + utostr(Place.Offset) : "");
    Type *T = typeOfArgument(Kernel, Place);
    std::optional<LaunchValue> V = T ? holding(T, Place) : std::nullopt;
    if (Place.Index >= Kernel.arg_size())
      return createStringError("it has no " + Name + "; its " +
                               Twine(Kernel.arg_size()) +
                               " arguments are counted from 0");
    if (!T)
      return createStringError("no field of its argument " +
                               Twine(Place.Index) + " starts at offset " +
                               Twine(Place.Offset));
    if (!V || V->What != Place.What)
      return createStringError(
          "its " + Name +
          (Place.What == LaunchValue::Integer
               ? " is no integer, so it cannot have a 'value'"
               : " is no pointer, so it cannot have an 'align'"));
    ValueRange Signed = V->fullRange();
    if (V->Bits &&
        (Range.Min < 0 ? T->isIntegerTy(1) || Range.Min < Signed.Min ||
                             Range.Max > Signed.Max
                       : !isUIntN(T->getIntegerBitWidth(), Range.Max)))
      return createStringError("its " + Name + " has " +
                               Twine(T->getIntegerBitWidth()) +
                               " bits, which cannot hold that 'value'");
    Fitted.narrowAsWritten(*V, Range);
  }
  return Fitted;
}
