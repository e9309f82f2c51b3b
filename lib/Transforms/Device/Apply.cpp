//===- Apply.cpp - Puts recorded facts to use -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// It runs once the stock pipeline is over, so that pipeline has seen no fact.
// Each function is first made safe for them: it loses its promises, and has the
// operands hidden and the accesses pinned that a fact could harm. Then the
// facts are folded and the code is simplified.
//
//===----------------------------------------------------------------------===//

#include "Batches.h"
#include "Check.h"
#include "Conditions.h"
#include "Copies.h"
#include "Costs.h"
#include "DeviceFunctions.h"
#include "Directives.h"
#include "Fold.h"
#include "Hiding.h"
#include "Promises.h"
#include "Simplify.h"
#include "Streams.h"
#include "WarpOrder.h"
#include "WideCopies.h"
#include "subarch/Analysis/Device/RecordedFacts.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Compat.h"
#include "subarch/Decide/Decide.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace subarch;

namespace {

class Applier {
public:
  Applier(Module &M, Vendor V, const ApplyOptions &Options,
          FunctionAnalysisManager &AM)
      : M(M), V(V), Options(Options), AM(AM) {}

  void run();

private:
  void fillCopies();
  void weighCopies();
  void spreadFacts();
  bool isDue(Function &F) const;
  void dropPromisesOfCallees(ArrayRef<Function *> Callers);
  void apply(Function *F, bool IsKernel);

  Module &M;
  Vendor V;
  const ApplyOptions &Options;
  FunctionAnalysisManager &AM;
  StringMap<CopyPlan *> Copies;
};

} // namespace

static std::string digestOf(const LaunchFacts &Facts) {
  FactText Text = Facts.toText();
  std::map<StringRef, StringRef> Sorted;
  for (const auto &Entry : Text)
    Sorted[Entry.first()] = Entry.second;
  return join(make_second_range(Sorted), ";");
}

void Applier::fillCopies() {
  for (KernelPlan &K : Options.Current->Kernels)
    for (CopyPlan &C : K.Copies) {
      Function *Copy = M.getFunction(C.Name);
      if (C.Cause || C.Built || !Copy)
        continue;
      C.Built.emplace();
      Copies[C.Name] = &C;
      Function &Original = *M.getFunction(K.symbol());
      if (C.Merges && !(hasRoomFor(Original, 1) && mayStream(Original, V)))
        continue;
      LaunchFacts Checked = recordedFacts(*Copy);
      fillCopy(*Copy, Original);
      // What is proved of a field that was never set holds only where it is
      // used.
      Checked.forgetArguments();
      if (hasLaunchCheck(*Copy))
        insertLaunchCheck(*Copy, *archOf(*Copy, V), Checked);
    }
}

/// Spares the back end the copies that their cost already rules out.
void Applier::weighCopies() {
  for (KernelPlan &K : Options.Current->Kernels)
    if (Function *Kernel = M.getFunction(K.symbol()))
      K.Code = costOf(*Kernel);
  for (const auto &[Name, C] : Copies) {
    C->Built->Code = costOf(*M.getFunction(Name));
    C->Built->Code.Elements = C->Built->Merged.Count;
  }
  dropWorthlessCopies(*Options.Current);
  for (const auto &[Name, C] : Copies)
    if (C->Cause) {
      M.getFunction(Name)->eraseFromParent();
      C->Built.reset();
    }
}

/// Gives device functions their callers' facts.
void Applier::spreadFacts() {
  KernelFactsMap Kernels;
  DeviceModule Device(M, V);
  for (Function *Kernel : Device.kernels())
    Kernels[Kernel] = recordedFacts(*Kernel);
  separateCalledKernels(Device.kernels());
  stateDeferredDirectives(M);
  recordFacts(M, V, Kernels);
}

bool Applier::isDue(Function &F) const {
  const Arch *A = F.isDeclaration() ? nullptr : archOf(F, V);
  if (!A)
    return false;
  LaunchFacts Facts = factsOf(F, *A);
  // To lose its promises costs a function more than it gains from mere limits.
  return !Facts.isImpossible() &&
         F.getFnAttribute(AppliedKey).getValueAsString() != digestOf(Facts) &&
         (!Options.EndsPipeline ||
          (F.hasOptNone() && Facts.Origins != FromTable) ||
          Facts.isBeyondSource() || gainsFromLimits(F, *A));
}

/// A later pipeline may inline them, and so bring them a range.
void Applier::dropPromisesOfCallees(ArrayRef<Function *> Callers) {
  SetVector<Function *> Reached(Callers.begin(), Callers.end());
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (Instruction &I : instructions(*Reached[Next]))
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (Function *Callee = Call->getCalledFunction();
            Callee && !Callee->isDeclaration() &&
            !Callee->hasFnAttribute(Attribute::NoInline) &&
            !Callee->hasFnAttribute(AppliedKey) && Reached.insert(Callee))
          dropPromises(*Callee, V);
}

void Applier::apply(Function *F, bool IsKernel) {
  const Arch &A = *archOf(*F, V);
  CopyPlan *Copy = Copies.lookup(F->getName());
  AM.invalidate(*F, PreservedAnalyses::none());
  bool MayOptimize = !F->hasOptNone(), MustOptimize = Options.EndsPipeline;
  if (MayOptimize) {
    fillLocals(*F);
    if (!Options.EndsPipeline)
      exposeValues(*F, V, AM);
    markLastRounds(*F, AM);
    MustOptimize |= pinAccesses(*F, AM);
  }
  dropPromises(*F, V);
  MustOptimize |= hideOperands(*F, Options.IsRelocatable);

  foldReads(*F, A, AM);
  if (MayOptimize && MustOptimize)
    simplify(*F, AM);
  std::optional<ConditionUser> Conditions;
  // A check must see what the launch really passed.
  if (Options.EndsPipeline && MayOptimize && IsKernel && !hasLaunchCheck(*F) &&
      factsOf(*F, A).isBeyondSource()) {
    Conditions.emplace(*F, A, Copy, AM).decide();
    // Up to LLVM 20, NVPTX remembers annotations by a function's address. A new
    // function could get those of an erased one, and so be no kernel.
    if (Copy && Copy->MayDivide &&
        byVendor(V, compat::NVVMUsesAttributes, true))
      F = &Conditions->useReciprocals();
  }
  // Unless ptxas follows, nothing is left that would unroll a stride loop.
  if (Options.EndsPipeline && !A.traits().HasPTX)
    foldReads(*F, A, AM, /*FoldsSteps=*/true);

  unfillLocals(*F);
  AM.invalidate(*F, PreservedAnalyses::none());
  settleAccesses(*F, A, factsOf(*F, A), AM);
  bool IsMerged = Conditions && Copy && Copy->Merges &&
                  Conditions->merge(Options.LeastMergedThreads);
  settleOperands(*F, V, AM);
  if (Conditions && !IsMerged)
    Conditions->rewriteAddresses();
  if (Conditions && Copy && Copy->MayBatch)
    Copy->Built->BatchedLoops = batchLoops(*F, V, AM);
  F->addFnAttr(AppliedKey, digestOf(factsOf(*F, A)));
  AM.invalidate(*F, PreservedAnalyses::none());
}

void Applier::run() {
  if (Options.EndsPipeline && traitsOf(V).SplitsWideCopies)
    for (Function &F : M)
      if (!F.hasOptNone())
        widenCopies(F);
  fillCopies();
  spreadFacts();
  SmallVector<Function *> Due;
  for (Function &F : M)
    if (isDue(F))
      Due.push_back(&F);
  dropPromisesOfCallees(Due);
  DeviceModule Device(M, V);
  for (Function *F : Due)
    apply(F, Device.isKernel(*F));
  if (!Copies.empty())
    weighCopies();
}

PreservedAnalyses ApplyPass::run(Module &M, ModuleAnalysisManager &MAM) {
  std::optional<Vendor> V = deviceVendor(M);
  if (!V || M.getContext().getDiagHandlerPtr()->HasErrors)
    return PreservedAnalyses::all();
  auto &AM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  // Some functions are about to be erased.
  AM.clear();
  Applier(M, *V, Options, AM).run();
  if (!Options.AnswerPath.empty())
    if (Error E = writeValue(Options.AnswerPath, *Options.Current))
      diagnose(M.getContext(), std::move(E));
  AM.clear();
  return PreservedAnalyses::none();
}
