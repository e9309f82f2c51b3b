//===- DeviceFunctions.cpp - Facts for what kernels call ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceFunctions.h"
#include "subarch/Analysis/Device/DeviceEffects.h"
#include "subarch/Analysis/Device/DeviceModule.h"
#include "subarch/Analysis/Device/LaunchReads.h"
#include "subarch/Analysis/Device/RecordedFacts.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace subarch;

namespace {

class PrivateCopier {
public:
  PrivateCopier(Module &M, Vendor V, const KernelFactsMap &Kernels,
                const CallerFacts &Callers)
      : M(M), V(V), Kernels(Kernels), Callers(Callers), Matcher(M, V) {}

  /// Returns whether the module changed.
  bool run();

private:
  bool wouldGain(const Function &F) const;
  bool readsSizes(const Function &F) const;
  SetVector<Function *> choose() const;
  void redirectCalls(Function &Caller);
  void dropUnusedOriginals();

  Module &M;
  Vendor V;
  const KernelFactsMap &Kernels;
  const CallerFacts &Callers;
  LaunchReadMatcher Matcher;
  MapVector<Function *, Function *> Copies;
};

} // namespace

static Function *privateCopy(Function &F, StringRef Suffix) {
  ValueToValueMapTy Map;
  Function *Copy = CloneFunction(&F, Map);
  Copy->setName(F.getName() + Suffix);
  Copy->setLinkage(GlobalValue::InternalLinkage);
  Copy->setComdat(nullptr);
  return Copy;
}

static bool isCopyable(const Function &F) {
  return CallerFacts::hasKnownBody(F) && !F.hasFnAttribute(Attribute::Naked) &&
         none_of(F, [](auto &Block) {
           return Block.hasAddressTaken() || any_of(Block, [](auto &I) {
                    auto *Call = dyn_cast<CallBase>(&I);
                    return Call && (Call->cannotDuplicate() ||
                                    DeviceEffects::definesSymbol(*Call));
                  });
         });
}

bool PrivateCopier::wouldGain(const Function &F) const {
  const CallerFacts::Node &N = Callers.node(F);
  if (!N.Open || !N.FromKernels || Kernels.count(const_cast<Function *>(&F)))
    return false;
  // Whole blocks alone are not worth a copy.
  LaunchFacts Table;
  Table.Uniform = N.FromKernels->Uniform;
  Table.limitTo(*archOf(F, V));
  return N.FromKernels->fold().Reads != Table.fold().Reads &&
         !LaunchReadMatcher::isAccessor(F) && isCopyable(F);
}

bool PrivateCopier::readsSizes(const Function &F) const {
  return any_of(instructions(F), [&](const Instruction &I) {
    std::optional<LaunchRead> Read = Matcher.match(I);
    return Read && Read->What != Quantity::WarpSize &&
           Read->What != Quantity::LaneID;
  });
}

/// The open functions that lie between a closed caller and a read.
SetVector<Function *> PrivateCopier::choose() const {
  SetVector<Function *> Chosen;
  auto IsCandidate = [&](Function &F) {
    return !F.isDeclaration() && wouldGain(F);
  };
  if (none_of(M, IsCandidate))
    return Chosen;

  SetVector<Function *> Readers;
  for (Function &F : M)
    if (!Kernels.count(&F) && readsSizes(F))
      Readers.insert(&F);
  for (size_t I = 0; I < Readers.size(); ++I)
    Readers.insert(Callers.node(*Readers[I]).Callers.begin(),
                   Callers.node(*Readers[I]).Callers.end());
  Readers.remove_if([&](Function *F) { return !IsCandidate(*F); });

  for (Function *F : Readers)
    if (any_of(Callers.node(*F).Callers,
               [&](Function *Caller) { return Callers.factsInside(*Caller); }))
      Chosen.insert(F);
  for (size_t I = 0; I < Chosen.size(); ++I)
    for (Function *Callee : Callers.node(*Chosen[I]).Callees)
      if (Readers.contains(Callee))
        Chosen.insert(Callee);
  return Chosen;
}

void PrivateCopier::redirectCalls(Function &Caller) {
  for (Instruction &I : instructions(Caller))
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (Function *Copy = Copies.lookup(Call->getCalledFunction()))
        Call->setCalledFunction(Copy);
}

/// An inline function that only kernels call is left with just its copy.
void PrivateCopier::dropUnusedOriginals() {
  SetVector<Function *> Pending;
  for (auto &[Original, Copy] : Copies)
    Pending.insert(Original);
  DenseSet<Function *> Erased;
  while (!Pending.empty()) {
    Function *F = Pending.pop_back_val();
    if (!F->use_empty() || !F->isDiscardableIfUnused() ||
        (F->hasComdat() && F->getComdat()->getUsers().size() > 1))
      continue;
    Erased.insert(F);
    for (Function *Callee : Callers.node(*F).Callees)
      if (Copies.count(Callee) && !Erased.contains(Callee))
        Pending.insert(Callee);
    Copies[F]->takeName(F);
    F->eraseFromParent();
  }
}

bool PrivateCopier::run() {
  SetVector<Function *> Chosen = choose();
  SetVector<Function *> Closed;
  for (Function *F : Chosen)
    for (Function *Caller : Callers.node(*F).Callers)
      if (Callers.factsInside(*Caller))
        Closed.insert(Caller);

  for (Function *F : Chosen) {
    Function *Copy = Copies[F] = privateCopy(*F, ".bounded");
    Closed.insert(Copy);
  }
  for (Function *Caller : Closed)
    redirectCalls(*Caller);
  dropUnusedOriginals();
  return !Chosen.empty();
}

void subarch::separateCalledKernels(ArrayRef<Function *> Kernels) {
  auto IsCall = [](const Use &U) {
    auto *Call = dyn_cast<CallBase>(U.getUser());
    return Call && Call->isCallee(&U);
  };
  for (Function *Kernel : Kernels) {
    if (none_of(Kernel->uses(), IsCall))
      continue;
    Function *Body = privateCopy(*Kernel, ".called");
    Body->setCallingConv(CallingConv::C);
    Body->setMetadata("reqd_work_group_size", nullptr);
    for (Attribute A : Kernel->getAttributes().getFnAttrs())
      if (A.isStringAttribute() && (A.getKindAsString().starts_with("nvvm.") ||
                                    A.getKindAsString().starts_with("amdgpu-")))
        Body->removeFnAttr(A.getKindAsString());
    Kernel->replaceUsesWithIf(Body, IsCall);
    for (User *Call : Body->users())
      cast<CallBase>(Call)->setCallingConv(CallingConv::C);
  }
}

void subarch::recordFacts(Module &M, Vendor V, const KernelFactsMap &Kernels) {
  CallerFacts Callers(M, Kernels);
  if (PrivateCopier(M, V, Kernels, Callers).run())
    Callers = CallerFacts(M, Kernels);

  // Kernels tend to share their facts, and building attributes is costly.
  AttrBuilder Attributes(M.getContext());
  std::optional<LaunchFacts> Built;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    eraseRecordedFacts(F);
    std::optional<LaunchFacts> Facts = Callers.factsInside(F);
    if (!Facts)
      continue;
    if (!(Facts == Built)) {
      Attributes.clear();
      addFactAttributes(Attributes, *Facts);
      Built = Facts;
    }
    F.addFnAttrs(Attributes);
  }
}
