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

Obstacle subarch::factsForCopy(const KernelFacts &K, const KernelCopy &Copy,
                               LaunchFacts &Facts) {
  const Function &Kernel = K.Kernel;
  if (Kernel.getParent()->getNamedValue(Copy.Name))
    return Obstacle::NameTaken;

  Facts = K.all();
  LaunchFacts Guarded = Copy.Facts;
  Guarded.Origins = FromGuard;
  Facts.intersect(Guarded);
  Facts.limitTo(K.Processor);
  if (Facts.isImpossible())
    return Obstacle::NoMatch;
  return K.gainsFrom(Facts, K.all()) ? Obstacle::None : Obstacle::NoGain;
}

std::vector<KernelCopy> subarch::distinctCopies(const KernelFacts &K,
                                                const KernelEntry &Entry) {
  auto FactsOf = [&](const KernelCopy &Copy) {
    LaunchFacts Facts;
    factsForCopy(K, Copy, Facts);
    return Facts;
  };
  std::vector<KernelCopy> Distinct;
  for (KernelCopy Copy : Entry.Copies) {
    ValueRanges Constants = Copy.Facts.Arguments;
    Copy.Facts.forgetArguments();
    if (!Constants.empty() && K.mayFixArguments(Entry))
      for (const auto &[Argument, Range] : Constants)
        if (K.reads(Argument))
          Copy.Facts.narrow(Argument, Range);
    auto Same = find_if(Distinct, [&](const KernelCopy &Earlier) {
      return Earlier.Facts.Block == Copy.Facts.Block &&
             !FactsOf(Earlier).isImpossible() &&
             !FactsOf(Copy).isImpossible() &&
             !K.gainsFrom(FactsOf(Earlier), FactsOf(Copy));
    });
    if (Same == Distinct.end())
      Distinct.push_back(Copy);
    else
      Same->Facts = Copy.Facts;
  }
  return Distinct;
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

static constexpr StringLiteral OriginalKey = "subarch-copy-of";

void subarch::emptyCopy(Function &Copy, const Function &Original) {
  Copy.dropAllReferences();
  ReturnInst::Create(Copy.getContext(),
                     BasicBlock::Create(Copy.getContext(), "", &Copy));
  Copy.addFnAttr(OriginalKey, Original.getName());
}

bool subarch::isEmptyCopy(const Function &F) {
  return F.hasFnAttribute(OriginalKey);
}

bool subarch::fillCopy(Function &F) {
  if (!isEmptyCopy(F))
    return false;
  Function &Original = *F.getParent()->getFunction(
      F.getFnAttribute(OriginalKey).getValueAsString());
  F.removeFnAttr(OriginalKey);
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
           A.getKindAsString() != "subarch.checked";
  };
  for (Attribute A :
       make_filter_range(Original.getAttributes().getFnAttrs(), IsOurs))
    F.removeFnAttr(A.getKindAsString());
  for (Attribute A : make_filter_range(Own, IsOurs))
    F.addFnAttr(A);
  return true;
}
