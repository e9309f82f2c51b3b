//===- VariableContents.cpp - What a load can yield -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "VariableContents.h"
#include "subarch/Compat.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/GlobalStatus.h"
#include <numeric>

using namespace llvm;
using namespace subarch;

using Constants = VariableContents::Constants;

const VariableContents::Writes &
VariableContents::writesTo(GlobalVariable &Variable) {
  auto [Entry, IsNew] = Cache.try_emplace(&Variable);
  Writes &W = Entry->second;
  if (!IsNew || !Variable.hasDefinitiveInitializer())
    return W;
  W.AllKnown = Variable.isConstant();
  GlobalStatus Status;
  if (W.AllKnown || !Variable.hasLocalLinkage() || Variable.hasSection() ||
      GlobalStatus::analyzeGlobal(&Variable, Status))
    return W;
  W.AllKnown = Status.StoredType == GlobalStatus::NotStored ||
               all_of(Variable.users(), [&](User *U) {
                 auto *Store = dyn_cast<StoreInst>(U);
                 auto *N =
                     Store ? dyn_cast<ConstantInt>(U->getOperand(0)) : nullptr;
                 if (!N || N->getType() != Variable.getValueType())
                   return isa<LoadInst>(U);
                 W.Values.push_back(N);
                 return true;
               });
  return W;
}

namespace {

/// The bytes Offset + N * Stride into an object, for any N.
struct Positions {
  Value *Object = nullptr;
  uint64_t Offset = 0;
  uint64_t Stride = 0;
};

} // namespace

static std::optional<Positions> positionsOf(Value *Address,
                                            const DataLayout &Layout) {
  unsigned Bits = Layout.getIndexTypeSizeInBits(Address->getType());
  Positions P;
  bool Branches = false;
  SetVector<Value *> Path;
  Path.insert(Address);
  for (size_t Next = 0; Next < Path.size(); ++Next) {
    Value *V = Path[Next];
    if (auto *Step = dyn_cast<GEPOperator>(V)) {
      compat::VariableOffsets Indices;
      APInt Offset(Bits, 0);
      if (!Step->collectOffset(Layout, Bits, Indices, Offset))
        return std::nullopt;
      for (const auto &[Index, Scale] : Indices)
        P.Stride = std::gcd(
            P.Stride,
            Scale.abs().getZExtValue() << std::min(
                computeKnownBits(Index, Layout).countMinTrailingZeros(), 4U));
      // Beyond a phi, a step may be taken any number of times.
      if (Branches)
        P.Stride = std::gcd(P.Stride, Offset.abs().getZExtValue());
      else
        P.Offset += Offset.getZExtValue();
      Path.insert(Step->getPointerOperand());
    } else if (auto *Phi = dyn_cast<PHINode>(V)) {
      Branches = true;
      Path.insert(Phi->op_begin(), Phi->op_end());
    } else if (std::exchange(P.Object, V)) {
      return std::nullopt;
    }
  }
  if (Branches && P.Stride && int64_t(P.Offset) < 0)
    P.Offset = P.Stride - -P.Offset % P.Stride;
  return int64_t(P.Offset) < 0 ? std::nullopt : std::optional(P);
}

/// The elements of a local array that is filled with constants and only read,
/// such as the one behind an initializer list.
static std::optional<Constants> elementsOf(AllocaInst &Array, Type *Element) {
  const DataLayout &Layout = Array.getDataLayout();
  uint64_t Size = Layout.getTypeStoreSize(Element);
  auto IsElement = [&](Value *Address) {
    std::optional<Positions> P = positionsOf(Address, Layout);
    return P && P->Offset % Size == 0 && P->Stride % Size == 0;
  };
  Constants Values;
  SetVector<Value *> Addresses;
  Addresses.insert(&Array);
  for (size_t Next = 0; Next < Addresses.size(); ++Next)
    for (User *U : Addresses[Next]->users()) {
      auto *N =
          isa<StoreInst>(U) ? dyn_cast<ConstantInt>(U->getOperand(0)) : nullptr;
      if (isa<GetElementPtrInst>(U) || isa<PHINode>(U))
        Addresses.insert(U);
      else if (N && N->getType() == Element && IsElement(Addresses[Next]))
        Values.insert(N);
      else if (!(isa<LoadInst>(U) && IsElement(Addresses[Next])) &&
               !isa<ICmpInst>(U) &&
               !cast<Instruction>(U)->isLifetimeStartOrEnd())
        return std::nullopt;
    }
  return Values.empty() ? std::nullopt : std::optional(Values);
}

std::optional<Constants> VariableContents::valuesOf(LoadInst &Load) {
  const DataLayout &Layout = Load.getDataLayout();
  std::optional<Positions> P = positionsOf(Load.getPointerOperand(), Layout);
  if (auto *Array = P ? dyn_cast_or_null<AllocaInst>(P->Object) : nullptr;
      Array && Load.isSimple() && Load.getType()->isIntegerTy())
    return elementsOf(*Array, Load.getType());
  auto *Variable = P ? dyn_cast_or_null<GlobalVariable>(P->Object) : nullptr;
  if (!Variable || !Load.isSimple() || !writesTo(*Variable).AllKnown)
    return std::nullopt;
  uint64_t Stride = P->Stride;
  constexpr uint64_t MaxElements = 256;
  uint64_t Size = Layout.getTypeAllocSize(Variable->getValueType());
  if (Stride && Size / Stride > MaxElements)
    return std::nullopt;

  SmallVector<Constant *> Contents = {Variable->getInitializer()};
  append_range(Contents, writesTo(*Variable).Values);
  uint64_t First = Stride ? P->Offset % Stride : P->Offset;
  Constants Values;
  for (Constant *Whole : Contents)
    for (uint64_t At = First; At < Size; At += Stride ? Stride : Size) {
      Constant *N = ConstantFoldLoadFromConst(Whole, Load.getType(),
                                              APInt(64, At), Layout);
      if (!N || isa<UndefValue>(N))
        return std::nullopt;
      Values.insert(N);
    }
  return Values.empty() ? std::nullopt : std::optional(Values);
}
