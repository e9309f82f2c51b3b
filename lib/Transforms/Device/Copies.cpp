//===- Copies.cpp - Specialized copies of kernels -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Copies.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace subarch;

static bool isLargePrivateArray(const Instruction &I) {
  constexpr uint64_t FewElements = 32;
  auto *Slot = dyn_cast<AllocaInst>(&I);
  return Slot && Slot->getAllocatedType()->isArrayTy() &&
         Slot->getAllocatedType()->getArrayNumElements() > FewElements;
}

Obstacle subarch::factsForCopy(const KernelFacts &K, const KernelEntry &Entry,
                               const KernelCopy &Copy, LaunchFacts &Facts) {
  const Function &Kernel = K.Kernel;
  if (Kernel.getParent()->getNamedValue(Copy.Name))
    return Obstacle::NameTaken;

  Facts = K.all();
  LaunchFacts Guarded = Copy.Facts;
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
      K.reaches(isLargePrivateArray))
    Guarded.Arguments.clear();
  Facts.intersect(Guarded);
  Facts.limitTo(K.Processor);
  if (Facts.isImpossible())
    return Obstacle::NoMatch;
  return K.gainsFrom(Facts) ? Obstacle::None : Obstacle::NoGain;
}

Function *subarch::copyKernel(Function &Kernel, StringRef Name,
                              ArrayRef<const MDNode *> Annotations,
                              bool IsRelocatable) {
  ValueToValueMapTy Map;
  Function *Copy = CloneFunction(&Kernel, Map);
  Copy->setName(Name);
  // The runtime finds it by name. One object may be linked in twice.
  Copy->setLinkage(IsRelocatable ? GlobalValue::WeakODRLinkage
                                 : GlobalValue::ExternalLinkage);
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
