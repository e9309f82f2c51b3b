//===- Copies.cpp - Specialized copies of kernels -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Copies.h"
#include "subarch/Analysis/Device/RecordedFacts.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"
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

Function &subarch::addEmptyCopy(Function &Kernel, StringRef Name,
                                ArrayRef<const MDNode *> Annotations,
                                bool IsRelocatable) {
  // The runtime finds it by name. One object may be linked in twice.
  Function *Copy =
      Function::Create(Kernel.getFunctionType(),
                       IsRelocatable ? GlobalValue::WeakODRLinkage
                                     : GlobalValue::ExternalLinkage,
                       Kernel.getAddressSpace(), Name, Kernel.getParent());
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

Cost subarch::costOf(const Function &F) {
  if (F.hasOptNone())
    return {};
  uint32_t Size = 0;
  // Neither vendor's GPUs have an instruction that divides.
  constexpr uint32_t Division = 20;
  for (const Instruction &I : instructions(F))
    Size += I.isIntDivRem() && !isa<Constant>(I.getOperand(1)) ? Division
            : isa<ZExtInst, TruncInst, FreezeInst>(I)          ? 0
                                                               : 1;
  Size += count_if(F.args(), [](const Argument &A) { return !A.use_empty(); });
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Edges;
  FindFunctionBackedges(F, Edges);
  return {Size, uint32_t(Edges.size())};
}
