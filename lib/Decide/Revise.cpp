//===- Revise.cpp - From measurements to the final plan -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Whether a bound does harm shows only in machine code. So a target is built,
// measured, and built again without whatever made a kernel spill or lose
// resident blocks.
//
//===----------------------------------------------------------------------===//

#include "Planning.h"
#include "subarch/Decide/Compare.h"

using namespace llvm;
using namespace subarch;

const Resources *subarch::findCode(const Measurement &M,
                                   const std::string &Symbol) {
  auto Found = M.Kernels.find(Symbol);
  return Found != M.Kernels.end() && Found->second.KnowsSpills ? &Found->second
                                                               : nullptr;
}

Obstacle subarch::whyUnmeasured(const Measurement &M, const KernelPlan &K) {
  return M.HasCode          ? Obstacle::Unreadable
         : K.NeedsResidency ? Obstacle::NoMachineCode
                            : Obstacle::None;
}

bool subarch::mayBeRevised(const Plan &P) {
  return any_of(P.Kernels, [](const KernelPlan &K) {
    return K.isProved() || !K.Copies.empty();
  });
}

/// Given a bound, ptxas may trade a spill for occupancy; and unrolling needs
/// registers.
static Obstacle::Type harmOfProof(const TargetState &T, const KernelPlan &K,
                                  const Resources &Old, const Resources &New) {
  Stakes At{{{K.Facts.Threads}},
            K.NeedsResidency ? Stakes::Fixed : Stakes::Free};
  return compareBuilds(T.Name, Old, New, At).Harm;
}

static bool isSuspect(const TargetState &T, const KernelPlan &K) {
  const Resources *Code = findCode(T.Built, K.symbol());
  return K.isProved() && Code && harmOfProof(T, K, idealOf(*Code), *Code);
}

static void dropProof(KernelPlan &K, const Obstacle &Cause) {
  K.Proved = {};
  K.Facts = K.Known;
  K.Launches.clear();
  K.Cause = Cause;
  // If a target gave up its symbol, all the others would be built again.
  if (Cause.Kind == Obstacle::OtherTarget)
    K.PrivateSymbol.clear();
  K.NeedsPrivateStub = !K.PrivateSymbol.empty();
}

Plan subarch::trialFor(const TargetState &T) {
  Plan Trial{{}, {}, /*IsTrial=*/true};
  for (const KernelPlan &K : T.Current.Kernels)
    if (T.CanRebuild && T.Built.Compiles && isSuspect(T, K)) {
      dropProof(Trial.Kernels.emplace_back(K), Obstacle::None);
      Trial.Kernels.back().Copies.clear();
    }
  return Trial;
}

/// What cannot be shown to be harmless goes.
static Obstacle whyDrop(const TargetState &T, const KernelPlan &K) {
  // Such as a label in inline assembly, in a loop that is now unrolled.
  if (!T.Built.Compiles)
    return Obstacle::DoesNotCompile;
  const Resources *New = findCode(T.Built, K.symbol()),
                  *Old = findCode(T.Unproved, K.symbol());
  if (!New)
    return whyUnmeasured(T.Built, K);
  // Code that builds only with its proof keeps it.
  if (!T.Unproved.Compiles || !isSuspect(T, K))
    return Obstacle::None;
  return Old ? Obstacle(harmOfProof(T, K, *Old, *New), "with its bound")
             : Obstacle::Unreadable;
}

/// Returns whether \p T has changed.
static bool dropHarmfulProofs(TargetState &T) {
  bool Changed = false;
  for (KernelPlan &K : T.Current.Kernels) {
    bool IsBlamed = !T.Built.Compiles &&
                    any_of(K.Copies, [](const CopyPlan &C) { return C.Built; });
    Obstacle Cause = K.isProved() || IsBlamed ? whyDrop(T, K) : Obstacle();
    if (!Cause)
      continue;
    if (K.isProved())
      dropProof(K, Cause);
    replanCopies(K, Cause);
    Changed = true;
  }
  return Changed;
}

std::vector<TargetState *>
subarch::revise(MutableArrayRef<TargetState> Targets) {
  SmallVector<bool> IsStale;
  for (TargetState &T : Targets) {
    IsStale.push_back(T.CanRebuild && dropHarmfulProofs(T));
    // The fault is not ours.
    if (!T.Built.Compiles && !IsStale.back())
      return {};
  }

  // One stub serves every target.
  StringMap<StringRef> RefusedOn;
  for (const TargetState &T : Targets)
    for (const KernelPlan &K : T.Current.Kernels)
      if (K.RefusesPrivateStub)
        RefusedOn.try_emplace(K.Name, T.Name);
  for (auto [T, Stale] : zip(Targets, IsStale))
    for (KernelPlan &K : T.Current.Kernels)
      if (K.NeedsPrivateStub && RefusedOn.contains(K.Name)) {
        dropProof(K, {Obstacle::OtherTarget, RefusedOn.lookup(K.Name)});
        replanCopies(K, K.Cause);
        Stale = true;
      }

  reviseCopies(Targets, IsStale);
  std::vector<TargetState *> Again;
  for (auto [T, Stale] : zip(Targets, IsStale))
    if (Stale)
      Again.push_back(&T);
  return Again;
}

Plan subarch::agree(ArrayRef<TargetState> Targets) {
  Plan Host;
  StringMap<size_t> Indices;
  for (const TargetState &T : Targets)
    for (const KernelPlan &K : T.Current.Kernels) {
      auto [Index, IsNew] = Indices.try_emplace(K.Name, Host.Kernels.size());
      if (IsNew)
        Host.Kernels.push_back({K.Name});
      KernelPlan &All = Host.Kernels[Index->second];
      All.DefaultShared = IsNew ? K.DefaultShared
                                : std::min(All.DefaultShared, K.DefaultShared);
      All.MayWait |= K.MayWait;
      All.UsesImage |= K.UsesImage;
      All.NeedsPrivateStub |= K.NeedsPrivateStub;
      All.PrivateSymbol = K.PrivateSymbol;
      size_t Next = 0;
      for (const CopyPlan &C : K.Copies) {
        if (C.Cause)
          continue;
        CopyPlan &Both = IsNew ? All.Copies.emplace_back(CopyPlan{C.Name})
                               : All.Copies[Next++];
        MergedThreads Merged = C.Built->Merged;
        if (!IsNew)
          append_range(Merged.Multiples, Both.Built->Merged.Multiples);
        Both.Built = {{}, {}, C.Built->Divisors, Merged};
        Both.Guard.intersect(C.Guard);
        Both.Guard.intersect(C.Built->Assumed);
      }
    }
  return Host;
}

std::vector<KernelBuild> subarch::summarize(const TargetState &T) {
  std::map<StringRef, KernelBuild> ByName;
  auto Find = [](const Measurement &M, const std::string &Symbol) {
    auto Found = M.Kernels.find(Symbol);
    return Found == M.Kernels.end() ? std::nullopt
                                    : std::optional(Found->second);
  };
  auto Add = [&](StringRef Name, const std::string &Symbol,
                 const KernelSummary &Summary) -> KernelBuild & {
    std::optional<Resources> Ours = Find(T.Built, Symbol);
    return ByName[Name] = {T.Name, Summary, Ours, Find(T.Stock, Summary.Name),
                           Ours};
  };
  // Only without a plan, since a cubin lists the device functions too.
  if (T.Current.Kernels.empty())
    for (const std::string &Symbol : make_first_range(T.Built.Kernels))
      Add(Symbol, Symbol, {Symbol});
  for (const KernelPlan &K : T.Current.Kernels) {
    std::string Detail;
    if (!K.Launches.empty())
      Detail = "launched at " + K.Launches.front().str() +
               (K.Launches.size() > 1 ? " and elsewhere" : "");
    std::optional<Resources> &Own =
        Add(K.Name, K.symbol(),
            {K.Name, "", K.Known, K.Facts, K.Cause, Detail, K.LaunchedThreads})
            .Own;
    for (const CopyPlan &C : K.Copies) {
      if (C.Cause)
        continue;
      Add(C.Name, C.Name,
          {C.Name,
           K.Name,
           K.Known,
           C.Facts,
           {},
           "a copy, for " + C.Reason +
               (C.Built ? describeGain(C.Built->Code, K.Code) : "")});
      // A launch that is too large for the original may run the copy.
      if (Own && !C.Merges &&
          registersForbid(*processorOf(T.Name), *Own, C.Facts.Threads.Max))
        Own->Registers = 0;
    }
  }
  std::vector<KernelBuild> Builds;
  if (processorOf(T.Name))
    append_range(Builds, make_second_range(ByName));
  return Builds;
}
