//===- CallerFacts.cpp - Facts along the call graph -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Analysis/Device/CallerFacts.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstrTypes.h"
#include <deque>

using namespace llvm;
using namespace subarch;

bool CallerFacts::hasKnownBody(const Function &F) {
  // OpenMPOpt recognizes the OpenMP runtime by name, and adds calls to it.
  return !F.isInterposable() && !F.getName().starts_with("__kmpc_") &&
         !F.getName().starts_with("omp_");
}

CallerFacts::CallerFacts(Module &M, const KernelFactsMap &Kernels) {
  Nodes.reserve(M.size());
  for (Function &F : M)
    if (!F.isDeclaration())
      Nodes.try_emplace(&F);

  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    Node &N = Nodes[&F];
    const auto *Kernel = Kernels.find(&F);
    bool IsKernel = Kernel != Kernels.end();
    if (IsKernel)
      N.FromKernels = Kernel->second;
    else
      N.Open = !F.hasLocalLinkage() || !hasKnownBody(F);
    for (const Use &U : F.uses()) {
      auto *Call = dyn_cast<CallBase>(U.getUser());
      if (!Call || !Call->isCallee(&U)) {
        // A kernel's address serves to launch it, never to call it.
        N.Open |= !IsKernel;
      } else if (N.Callers.empty() || N.Callers.back() != Call->getFunction()) {
        N.Callers.push_back(Call->getFunction());
        Nodes[Call->getFunction()].Callees.push_back(&F);
      }
    }
  }

  // First in, first out: every kernel has spoken before a helper that they
  // share is visited again, which keeps the work near linear.
  std::deque<Function *> Queue;
  DenseSet<Function *> Queued;
  for (Function &F : M)
    if (!F.isDeclaration() && !Nodes[&F].Callees.empty()) {
      Queue.push_back(&F);
      Queued.insert(&F);
    }
  for (; !Queue.empty(); Queue.pop_front()) {
    const Node &Caller = Nodes[Queue.front()];
    Queued.erase(Queue.front());
    for (Function *F : Caller.Callees) {
      Node &Callee = Nodes[F];
      std::optional<LaunchFacts> Joined = Callee.FromKernels;
      if (Caller.FromKernels && Joined)
        Joined->join(*Caller.FromKernels);
      else if (Caller.FromKernels)
        Joined = Caller.FromKernels;
      // A kernel's arguments are not its callees'.
      if (Joined)
        Joined->forgetArguments();
      if (Joined == Callee.FromKernels && (Callee.Open || !Caller.Open))
        continue;
      Callee.FromKernels = Joined;
      Callee.Open |= Caller.Open;
      if (Queued.insert(F).second)
        Queue.push_back(F);
    }
  }
}

std::optional<LaunchFacts> CallerFacts::factsInside(const Function &F) const {
  const Node &N = node(F);
  return N.Open ? std::nullopt : N.FromKernels;
}

std::optional<LaunchFacts> CallerFacts::factsInside(
    const Function &F,
    function_ref<std::optional<LaunchFacts>(const Function &)> OfKernel) {
  std::optional<LaunchFacts> Joined;
  SetVector<const Function *> Reached;
  Reached.insert(&F);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const Function &Each = *Reached[Next];
    std::optional<LaunchFacts> Facts = OfKernel(Each);
    if (!Facts && (!Each.hasLocalLinkage() || !hasKnownBody(Each)))
      return std::nullopt;
    for (const Use &U : Each.uses())
      if (auto *Call = dyn_cast<CallBase>(U.getUser());
          Call && Call->isCallee(&U))
        Reached.insert(Call->getFunction());
      else if (!Facts)
        return std::nullopt;
    if (Facts && Next)
      Facts->forgetArguments();
    if (Facts && Joined)
      Joined->join(*Facts);
    else if (Facts)
      Joined = Facts;
  }
  return Joined;
}
