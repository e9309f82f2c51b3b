//===- Copies.cpp - Specialized copies of kernels -------------------------===//

#include "Copies.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace subarch;

/// Whether \p Test holds of an instruction in the kernel or in what it calls.
static bool reaches(const Function &Kernel,
                    function_ref<bool(const Instruction &)> Test) {
  SetVector<const Function *> Reached;
  Reached.insert(&Kernel);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (const Instruction &I : instructions(*Reached[Next])) {
      if (Test(I))
        return true;
      auto *Call = dyn_cast<CallBase>(&I);
      if (const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
          Callee && !LaunchReadMatcher::isAccessor(*Callee))
        Reached.insert(Callee);
    }
  return false;
}

static bool isLargePrivateArray(const Instruction &I) {
  constexpr uint64_t FewElements = 32;
  auto *Slot = dyn_cast<AllocaInst>(&I);
  return Slot && Slot->getAllocatedType()->isArrayTy() &&
         Slot->getAllocatedType()->getArrayNumElements() > FewElements;
}

/// Unoptimized IR stores even an unused parameter in its slot.
static bool isRead(const Argument &Parameter) {
  return any_of(Parameter.users(), [](const User *U) {
    auto *Store = dyn_cast<StoreInst>(U);
    return !Store || !Store->getPointerOperand()->hasOneUse() ||
           isa<Argument>(Store->getPointerOperand());
  });
}

static bool gains(const KernelFacts &K, const LaunchFacts &After) {
  if (any_of(After.Arguments, [&](const ArgumentValue &A) {
        return isRead(*K.Kernel.getArg(A.Index));
      }))
    return true;
  LaunchFacts Before = K.all();
  LaunchReadMatcher Matcher(*K.Kernel.getParent(), K.Processor.Maker);
  return reaches(K.Kernel, [&](const Instruction &I) {
    std::optional<LaunchRead> Read = Matcher.match(I);
    return Read && valuesOf(*Read, Before, K.Processor, 0) !=
                       valuesOf(*Read, After, K.Processor, 0);
  });
}

Expected<LaunchFacts> subarch::factsForCopy(const KernelFacts &K,
                                            const KernelEntry &Entry,
                                            const KernelCopy &Copy) {
  const Function &Kernel = K.Kernel;
  if (Kernel.getParent()->getNamedValue(Copy.Name))
    return createStringError("its name is taken");

  LaunchFacts Facts = K.all(), Guarded = Copy.Facts;
  Guarded.Origins = FromGuard;
  // The guard may test more than the copy assumes.
  erase_if(Guarded.Arguments, [&](const ArgumentValue &A) {
    if (Kernel.arg_size() != Entry.ParameterCount ||
        A.Index >= Kernel.arg_size())
      return true;
    Type *T = Kernel.getArg(A.Index)->getType();
    return !T->isIntegerTy(A.Bits) &&
           !(T->isIntegerTy(1) && isUInt<1>(A.Value));
  });
  // For nested loops, that can be a hundred times the code.
  if (K.Processor.traits().UnrollsPrivateArrays &&
      reaches(Kernel, isLargePrivateArray))
    Guarded.Arguments.clear();
  Facts.intersect(Guarded);
  Facts.limitTo(K.Processor);
  if (Facts.isImpossible())
    return createStringError("no legal launch would match it");
  if (!gains(K, Facts))
    return createStringError("it would gain nothing");
  return Facts;
}

Function *subarch::copyKernel(Function &Kernel, StringRef Name,
                              ArrayRef<const MDNode *> Annotations) {
  ValueToValueMapTy Map;
  Function *Copy = CloneFunction(&Kernel, Map);
  Copy->setName(Name);
  // The runtime finds it by name, in this file's image alone.
  Copy->setLinkage(GlobalValue::ExternalLinkage);
  Copy->setComdat(nullptr);
  for (const MDNode *Node : Annotations) {
    SmallVector<Metadata *> Operands(Node->operands());
    Operands[0] = ValueAsMetadata::get(Copy);
    Kernel.getParent()
        ->getOrInsertNamedMetadata("nvvm.annotations")
        ->addOperand(MDNode::get(Kernel.getContext(), Operands));
  }
  return Copy;
}
