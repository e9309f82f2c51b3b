//===- Copies.cpp - Specialized copies of kernels -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Copies.h"
#include "subarch/Analysis/Device/RecordedFacts.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace subarch;

void subarch::emptyKernel(Function &Kernel) {
  Kernel.dropAllReferences();
  ReturnInst::Create(Kernel.getContext(),
                     BasicBlock::Create(Kernel.getContext(), "", &Kernel));
}

Function &subarch::addEmptyCopy(Function &Kernel, const CopyPlan &Plan,
                                ArrayRef<const MDNode *> Annotations,
                                bool IsRelocatable) {
  SmallVector<Type *> Parameters(Kernel.getFunctionType()->params());
  if (Plan.Merges)
    Parameters.push_back(Type::getInt32Ty(Kernel.getContext()));
  // The runtime finds it by name. One object may be linked in twice.
  Function *Copy = Function::Create(
      FunctionType::get(Kernel.getReturnType(), Parameters, false),
      IsRelocatable ? GlobalValue::WeakODRLinkage
                    : GlobalValue::ExternalLinkage,
      Kernel.getAddressSpace(), Plan.Name, Kernel.getParent());
  Copy->copyAttributesFrom(&Kernel);
  emptyKernel(*Copy);
  for (const MDNode *Node : Annotations) {
    SmallVector<Metadata *> Operands(Node->operands());
    Operands[0] = ValueAsMetadata::get(Copy);
    Kernel.getParent()
        ->getOrInsertNamedMetadata("nvvm.annotations")
        ->addOperand(MDNode::get(Kernel.getContext(), Operands));
  }
  return *Copy;
}

void subarch::fillCopy(Function &F, Function &Original) {
  AttributeSet Own = F.getAttributes().getFnAttrs();
  F.dropAllReferences();
  ValueToValueMapTy Map;
  for (auto [From, To] : zip(Original.args(), F.args()))
    Map[&From] = &To;
  SmallVector<ReturnInst *> Returns;
  CloneFunctionInto(&F, &Original, Map,
                    CloneFunctionChangeType::LocalChangesOnly, Returns);
  auto IsOurs = [](Attribute A) {
    return A.isStringAttribute() &&
           A.getKindAsString().starts_with("subarch") &&
           A.getKindAsString() != CheckedKey;
  };
  for (Attribute A :
       make_filter_range(Original.getAttributes().getFnAttrs(), IsOurs))
    F.removeFnAttr(A.getKindAsString());
  for (Attribute A : make_filter_range(Own, IsOurs))
    F.addFnAttr(A);
}

bool subarch::hasRoomFor(const Function &Kernel, size_t More) {
  // Every GPU takes 4 KiB of arguments, of which AMD's runtime needs a part.
  constexpr uint64_t MaxBytes = 3584;
  uint64_t Bytes = 0;
  for (const Argument &Parameter : Kernel.args()) {
    Type *T = Parameter.getPointeeInMemoryValueType();
    Bytes +=
        Kernel.getDataLayout().getTypeAllocSize(T ? T : Parameter.getType()) +
        Parameter.getParamAlign().value_or(Align(8)).value();
  }
  return Bytes <= MaxBytes &&
         ScratchArray + Kernel.arg_size() + 2 * More <= LaunchScratchWords;
}
