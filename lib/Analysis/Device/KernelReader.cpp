//===- KernelReader.cpp - From device IR to a record ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Analysis/Device/KernelReader.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace subarch;

/// Unoptimized IR stores even an unused parameter in its slot.
static bool isUsed(const Argument &Parameter) {
  return any_of(Parameter.users(), [](const User *U) {
    auto *Store = dyn_cast<StoreInst>(U);
    return !Store || !Store->getPointerOperand()->hasOneUse() ||
           isa<Argument>(Store->getPointerOperand());
  });
}

static bool isLargePrivateArray(const Instruction &I) {
  constexpr uint64_t FewElements = 32;
  auto *Slot = dyn_cast<AllocaInst>(&I);
  return Slot && Slot->getAllocatedType()->isArrayTy() &&
         Slot->getAllocatedType()->getArrayNumElements() > FewElements;
}

/// Whether every use of \p V only keeps it alive.
static bool isOnlyKeptAlive(const Value &V) {
  return all_of(V.users(), [](const User *U) {
    if (isa<GlobalValue>(U))
      return is_contained(
          {"llvm.used", "llvm.compiler.used", "__clang_gpu_used_external"},
          U->getName());
    return isa<Constant>(U) && isOnlyKeptAlive(*U);
  });
}

const KernelReader::Body &KernelReader::bodyOf(const Function &F) {
  auto [Entry, IsNew] = Bodies.try_emplace(&F);
  Body &B = Entry->second;
  if (!IsNew)
    return B;
  for (const Instruction &I : instructions(F)) {
    B.HasLargePrivateArray |= isLargePrivateArray(I);
    B.HasLoop |= I.hasMetadata(LLVMContext::MD_loop);
    auto *Call = dyn_cast<CallBase>(&I);
    if (std::optional<LaunchRead> Read = Matcher.match(I))
      B.Reads.push_back(*Read);
    else if (const Function *Callee =
                 Call ? Call->getCalledFunction() : nullptr;
             Callee && !LaunchReadMatcher::isAccessor(*Callee))
      B.Callees.push_back(Callee);
  }
  return B;
}

void KernelReader::read(const Function &Kernel, DeviceKernel &Record) {
  Record.Code = Code.of(Kernel);
  Record.IsAddressTaken = !isOnlyKeptAlive(Kernel);
  Record.IsOptimized = !Kernel.hasOptNone();
  Record.StaticShared = Code.staticSharedOf(Kernel);
  for (const Argument &A : Kernel.args()) {
    using Parameter = DeviceKernel::Parameter;
    bool IsAggregate =
        A.getType()->isAggregateType() || A.getPointeeInMemoryValueType();
    Record.Parameters.push_back({A.getType()->isIntegerTy() ? Parameter::Integer
                                 : IsAggregate ? Parameter::Aggregate
                                               : Parameter::Other,
                                 isUsed(A)});
  }
  SetVector<const Function *> Reached;
  Reached.insert(&Kernel);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const Body &B = bodyOf(*Reached[Next]);
    Record.HasLargePrivateArray |= B.HasLargePrivateArray;
    Record.HasLoop |= B.HasLoop;
    append_range(Record.Reads, B.Reads);
    Reached.insert(B.Callees.begin(), B.Callees.end());
  }
}
