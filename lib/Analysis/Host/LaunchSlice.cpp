//===- LaunchSlice.cpp - What a function's launches depend on -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LaunchSlice.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace subarch;

bool subarch::isTrustworthy(const Function &F) {
  return !F.isDeclaration() && !F.isInterposable() &&
         (F.isDSOLocal() || F.hasLinkOnceODRLinkage() ||
          F.hasWeakODRLinkage() || F.hasAvailableExternallyLinkage());
}

bool subarch::callersMayKnow(const Argument *Parameter) {
  constexpr size_t MaxSources = 4096;
  SetVector<const Value *> Sources;
  Sources.insert(Parameter);
  for (size_t Next = 0; Next < Sources.size(); ++Next) {
    if (!Sources[Next]->getType()->isPointerTy() || Next == MaxSources)
      return true;
    const Value *Object = getUnderlyingObject(Sources[Next]);
    if (auto *Passed = dyn_cast<Argument>(Object)) {
      for (const User *U : Passed->getParent()->users())
        if (auto *Call = dyn_cast<CallBase>(U);
            Call && Call->getCalledFunction() == Passed->getParent())
          Sources.insert(Call->getArgOperand(Passed->getArgNo()));
      continue;
    }
    auto *Load = dyn_cast<LoadInst>(Object);
    auto *Slot =
        Load ? dyn_cast<AllocaInst>(Load->getPointerOperand()) : nullptr;
    if (!Load || (Slot && !isAllocaPromotable(Slot)))
      return true;
    if (!Slot)
      Sources.insert(Load->getPointerOperand());
    else
      for (const User *U : Slot->users())
        if (isa<StoreInst>(U))
          Sources.insert(U->getOperand(0));
  }
  return false;
}

static bool usesVariable(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    return any_of(I.operands(), [](const Value *Operand) {
      auto *Variable = dyn_cast<GlobalVariable>(Operand);
      return Variable && !Variable->isConstant();
    });
  });
}

void LaunchSlice::want(CallBase &Call, bool PassesKernel) {
  Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee == Call.getFunction() || !isTrustworthy(*Callee) ||
      KernelAddresses.contains(Callee) ||
      classifyRuntimeCall(Call) != RuntimeCall::Other)
    return;
  // Such a function remembers kernels. AddressFlow reads it once for them all.
  if (PassesKernel && !Markers.leadsToLaunch(*Callee) && usesVariable(*Callee))
    return;
  unsigned Limit = Thorough ? 2000 : 100;
  if (Callee->getInstructionCount() <= Limit &&
      isInlineViable(*Callee).isSuccess())
    Calls.insert(&Call);
}

void LaunchSlice::follow(Value *V) {
  if ((isa<Instruction>(V) || isa<Argument>(V)) && Seen.insert(V).second)
    Pending.push_back(V);
}

/// Follows what is written to \p Object, and whatever is handed its address.
void LaunchSlice::visitObject(Value &Object) {
  if (auto *Slot = dyn_cast<AllocaInst>(&Object); !Thorough) {
    constexpr uint64_t FewSizes = 64;
    auto Size =
        Slot ? Slot->getAllocationSize(Slot->getDataLayout()) : std::nullopt;
    if (!Size || Size->getKnownMinValue() > FewSizes)
      return;
  }
  SmallVector<Value *> Addresses = {&Object};
  while (!Addresses.empty()) {
    Value *Address = Addresses.pop_back_val();
    for (User *U : Address->users()) {
      if (isa<GetElementPtrInst>(U)) {
        Addresses.push_back(U);
      } else if (isa<StoreInst>(U) || isa<MemTransferInst>(U)) {
        follow(U->getOperand(0));
        follow(U->getOperand(1));
      } else if (auto *Call = dyn_cast<CallBase>(U)) {
        want(*Call);
      }
    }
  }
}

void LaunchSlice::visit(Value &V) {
  if (auto *Parameter = dyn_cast<Argument>(&V)) {
    constexpr unsigned SmallFunction = 600;
    if (Thorough || Size <= SmallFunction)
      Parameters.push_back(Parameter);
    if (V.getType()->isPointerTy())
      visitObject(V);
    return;
  }
  auto &I = cast<Instruction>(V);
  auto *Call = dyn_cast<CallBase>(&I);
  if (Call && !isa<IntrinsicInst>(Call))
    want(*Call);
  else
    for (Value *Operand : I.operands())
      follow(Operand);

  if (isa<AllocaInst>(I) || (Call && Call->returnDoesNotAlias()))
    visitObject(I);
  if (auto *Load = dyn_cast<LoadInst>(&I))
    Loads.push_back(Load);
  // A constant argument may yet decide which value arrives.
  if (auto *Phi = dyn_cast<PHINode>(&I); Phi && Thorough)
    for (BasicBlock *From : Phi->blocks())
      for (BasicBlock *Block : {From, From->getUniquePredecessor()})
        if (Block && !isa<CallBase>(Block->getTerminator()) &&
            Block->getTerminator()->getNumOperands())
          follow(Block->getTerminator()->getOperand(0));
}

void LaunchSlice::drain() {
  while (!Pending.empty())
    visit(*Pending.pop_back_val());
}

LaunchSlice::LaunchSlice(Function &F, const LaunchMarkers &Markers,
                         const DenseSet<const Value *> &KernelAddresses,
                         bool WithArguments)
    : Markers(Markers), KernelAddresses(KernelAddresses),
      Size(F.getInstructionCount()) {
  SmallVector<CallBase *> Launches;
  SmallVector<Value *> Arguments;
  auto IsNamed = [&](Value *V) { return KernelAddresses.contains(V); };
  auto IsKernel = [&](Value *V) {
    return IsNamed(V) || (isa<PHINode, SelectInst>(V) &&
                          any_of(cast<User>(V)->operands(), IsNamed));
  };
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    bool IsIndirectLaunch =
        Call && Call->isIndirectCall() && Markers.findPush(*Call);
    if (IsIndirectLaunch)
      follow(Call->getCalledOperand());
    if (Call && WithArguments &&
        (IsIndirectLaunch || IsKernel(Call->getCalledOperand())))
      append_range(Arguments, Call->data_ops());
    if (Call && (Markers.isPush(*Call) || Markers.isLaunch(*Call)))
      Launches.push_back(Call);
    else if (Call && classifyRuntimeCall(*Call) == RuntimeCall::Occupancy)
      for_each(Call->args(), [&](Value *V) {
        if (V->getType()->isIntegerTy(32))
          follow(V);
      });
    else if (Call && any_of(Call->args(), IsKernel))
      want(*Call, true);
    else if (isa<StoreInst>(I) && IsKernel(I.getOperand(0)))
      follow(I.getOperand(1));
  }

  for (CallBase *Launch : Launches)
    for (Value *V : drop_begin(Launch->args(), LaunchMarkers::Block))
      follow(V);
  drain();
  Thorough = false;
  for (Value *V : Arguments)
    if (V->getType()->isIntOrPtrTy() && !isa<AllocaInst>(V))
      follow(V);
  for (CallBase *Launch : Launches)
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      follow(Launch->getArgOperand(LaunchMarkers::Grid + Axis));
  drain();
}
