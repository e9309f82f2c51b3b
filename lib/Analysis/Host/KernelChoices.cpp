//===- KernelChoices.cpp - Choices between known kernels ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KernelChoices.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace subarch;

KernelChoices::KernelChoices(ArrayRef<HostKernel> Kernels,
                             VariableContents &Variables)
    : Variables(Variables) {
  for (const HostKernel &K : Kernels)
    ByAddress[K.Stub] = ByAddress[K.Handle] = &K;
}

std::optional<SmallVector<const HostKernel *, 2>>
KernelChoices::kernelsOf(Value &V) const {
  SmallSetVector<const HostKernel *, 2> Found;
  SetVector<Value *> Choices;
  Choices.insert(&V);
  for (size_t Next = 0; Next < Choices.size(); ++Next) {
    Value *Choice = Choices[Next];
    if (const HostKernel *K = ByAddress.lookup(Choice)) {
      Found.insert(K);
    } else if (auto *Phi = dyn_cast<PHINode>(Choice)) {
      Choices.insert(Phi->op_begin(), Phi->op_end());
    } else if (auto *Select = dyn_cast<SelectInst>(Choice)) {
      Choices.insert(Select->op_begin() + 1, Select->op_end());
    } else if (auto *Load = dyn_cast<LoadInst>(Choice)) {
      // If it reads no table, it may read a stub from HIP's handle.
      if (auto Contents = Variables.valuesOf(*Load))
        Choices.insert(Contents->begin(), Contents->end());
      else
        Choices.insert(Load->getPointerOperand());
    } else if (!isa<ConstantPointerNull, UndefValue>(Choice)) {
      return std::nullopt;
    }
  }
  return Found.takeVector();
}

/// Adds the loads that may yield \p K from the tables that have \p Holder in
/// them. Returns whether nothing else can read it there.
bool KernelChoices::readTable(User &Holder, const HostKernel &K,
                              SetVector<Value *> &Choices) const {
  bool IsClosed = true;
  SetVector<User *> Parts;
  Parts.insert(&Holder);
  for (size_t Next = 0; Next < Parts.size(); ++Next) {
    User *Part = Parts[Next];
    if (auto *Load = dyn_cast<LoadInst>(Part)) {
      auto Contents = Variables.valuesOf(*Load);
      IsClosed &=
          Contents && all_of(*Contents, IsaPred<ConstantData, GlobalValue>);
      if (Contents &&
          (Contents->contains(K.Stub) || Contents->contains(K.Handle)))
        Choices.insert(Load);
      continue;
    }
    auto *Table = dyn_cast<GlobalVariable>(Part);
    if (Table)
      IsClosed &= Table->hasLocalLinkage() && !Table->hasSection();
    if (!Table && !isa<ConstantAggregate, GEPOperator, PHINode>(Part)) {
      IsClosed &= isa<ICmpInst>(Part);
      continue;
    }
    bool IsAddress = !isa<ConstantAggregate>(Part);
    for (User *U : Part->users())
      if (IsAddress && isa<ConstantAggregate, GlobalVariable>(U))
        IsClosed = false;
      else
        Parts.insert(U);
  }
  return IsClosed;
}

SmallVector<Use *> KernelChoices::usesOf(const HostKernel &K) const {
  SmallVector<Use *> Uses;
  SetVector<Value *> Choices;
  for (GlobalObject *Address :
       {static_cast<GlobalObject *>(K.Stub), K.Handle}) {
    Address->removeDeadConstantUsers();
    Choices.insert(Address);
  }
  for (size_t Next = 0; Next < Choices.size(); ++Next)
    for (Use &U : Choices[Next]->uses()) {
      User *By = U.getUser();
      auto *I = dyn_cast<Instruction>(By);
      if (isRegistration(U) || By == K.Handle ||
          (I && I->getFunction() == K.Stub))
        continue;
      if (isa<PHINode, SelectInst>(By) ||
          (isa<LoadInst>(By) && K.Handle != K.Stub))
        Choices.insert(By);
      else if (!isa<ConstantAggregate, GlobalVariable>(By) ||
               !readTable(*By, K, Choices))
        Uses.push_back(&U);
    }
  return Uses;
}
