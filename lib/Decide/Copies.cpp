//===- Copies.cpp - Whether a copy exists ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The host proposes copies, and this is the one place that drops them. It does
// so as the evidence comes in: by the records, by the cost of the optimized
// code, by the machine code, and by what the other targets have.
//
//===----------------------------------------------------------------------===//

#include "Planning.h"
#include "subarch/Decide/Compare.h"

using namespace llvm;
using namespace subarch;

static LaunchFacts factsUnder(LaunchFacts Guard, const KernelPlan &K,
                              const Arch &A) {
  Guard.Origins = FromGuard;
  Guard.intersect(K.Facts);
  Guard.limitTo(A);
  return Guard;
}

/// Whether \p K reads an argument that is, or may hold, an unknown integer.
static bool readsOpenInteger(const DeviceKernel &K, const LaunchFacts &Facts) {
  SmallVector<bool> IsKnown(K.Parameters.size());
  for (const auto &[V, Range] : Facts.Arguments)
    if (K.reads(V) && Range.isExact())
      IsKnown[V.Index] = true;
  for (auto [P, Known] : zip(K.Parameters, IsKnown))
    if (P.IsRead && (P.Kind == P.Aggregate || (P.Kind == P.Integer && !Known)))
      return true;
  return false;
}

/// Puts before the first copy one for its large launches. Only optimized code
/// shows whether its threads can be merged.
static void planMergedCopy(const DeviceKernel &K, const KernelCopy &Proposed,
                           const StringSet<> &Taken, KernelPlan &P) {
  CopyPlan C = P.Copies.front();
  if (Proposed.MergedName.empty() || Taken.contains(Proposed.MergedName) ||
      (C.Cause && C.Cause.Kind != Obstacle::NoGain) || C.Samples.empty() ||
      !K.IsOptimized || K.StaticShared)
    return;
  C.Name = Proposed.MergedName;
  C.Cause = Obstacle::None;
  C.IsOnTrial = C.MayBatch = false;
  C.Merges = true;
  P.Copies.insert(P.Copies.begin(), std::move(C));
}

void subarch::planCopies(const DeviceKernel &K, const StringSet<> &Taken,
                         const Circumstances &Given, KernelPlan &P) {
  const KernelEntry &Entry = *K.FromHost.back();
  Obstacle Refusal = whyNoSecondIdentity(Identity::Copy, Entry, K,
                                         P.DefaultShared, Given.OtherTarget);
  for (const KernelCopy &Proposed : Entry.Copies) {
    LaunchFacts Guard = Proposed.Facts;
    Guard.forgetArguments();
    for (const auto &[Argument, Range] : Proposed.Facts.Arguments)
      if (mayFixArguments(K, Entry) && K.reads(Argument))
        Guard.narrow(Argument, Range);
    LaunchFacts Facts = factsUnder(Guard, P, *K.Processor);

    // An earlier one that knows more only of what is never read gives way.
    auto Same = find_if(P.Copies, [&](const CopyPlan &Earlier) {
      return Earlier.Guard.Block == Guard.Block && !Facts.isImpossible() &&
             !Earlier.Facts.isImpossible() &&
             !gainsFrom(K, Earlier.Facts, Facts);
    });
    if (Same != P.Copies.end()) {
      Same->Guard = Guard;
      Same->Facts = Facts;
      continue;
    }
    CopyPlan &C = P.Copies.emplace_back(
        CopyPlan{Proposed.Name, Proposed.Reason, Guard, Facts});
    C.Cause = Refusal                                  ? Refusal
              : Proposed.LeastShared > P.DefaultShared ? Obstacle::LargeShared
              : Taken.contains(C.Name)                 ? Obstacle::NameTaken
              : Facts.isImpossible()                   ? Obstacle::NoMatch
                                                       : Obstacle::None;
    if (!C.Cause && K.Parameters.size() == Entry.ParameterCount)
      C.Samples = Proposed.Samples;
  }

  for (CopyPlan &C : P.Copies) {
    if (C.Cause)
      continue;
    bool FoldsNothing = !gainsFrom(K, C.Facts, P.Facts);
    // A tighter bound may save registers, which no Cost shows.
    C.IsOnTrial =
        K.IsOptimized && (FoldsNothing || C.Facts.Threads == P.Facts.Threads);
    // Conditions on its arguments or a batched loop may yet make it faster.
    if (FoldsNothing && !(C.IsOnTrial && !C.Samples.empty() &&
                          (K.HasLoop || readsOpenInteger(K, P.Facts))))
      C.Cause = Obstacle::NoGain;
  }
  if (!P.Copies.empty())
    planMergedCopy(K, Entry.Copies.front(), Taken, P);
}

/// Most kernels wait on memory, so that counts as much as what they execute.
static bool beats(const Cost &New, const Cost &Old, uint64_t Percent = 0) {
  auto IsLess = [&](uint64_t Is, uint64_t Was) {
    return Is * Old.Elements * 100 < Was * New.Elements * (100 - Percent);
  };
  return New.InFlight > Old.InFlight || New.Loops < Old.Loops ||
         IsLess(New.Accesses, Old.Accesses) ||
         (Old.Work ? IsLess(New.Work, Old.Work) : IsLess(New.Size, Old.Size));
}

void subarch::dropWorthlessCopies(Plan &P) {
  constexpr uint64_t WorthItsSize = 2;
  for (KernelPlan &K : P.Kernels)
    for (auto [Index, C] : enumerate(K.Copies)) {
      if (C.Merges && C.Built && C.Built->Merged.Count == 1)
        C.Cause = Obstacle::NotStreaming;
      // Code that is not optimized has no Cost.
      if (C.Cause || !C.Built || !K.Code.Size)
        continue;
      if (C.IsOnTrial && !beats(C.Built->Code, K.Code, WorthItsSize))
        C.Cause = Obstacle::NoGain;
      for (const CopyPlan &Next : drop_begin(K.Copies, Index + 1))
        if (!C.Cause && Next.Built && Next.Guard.Block == C.Guard.Block &&
            !beats(C.Built->Code, Next.Built->Code))
          C.Cause = Obstacle::Redundant;
    }
}

void subarch::replanCopies(KernelPlan &K, const Obstacle &Cause) {
  for (CopyPlan &C : K.Copies) {
    // A copy would bring back the harm for which the proof was dropped.
    if (Cause.Kind != Obstacle::OtherTarget) {
      C.Cause = C.Cause && C.Cause.Kind != Obstacle::NoGain ? C.Cause : Cause;
      continue;
    }
    C.Facts = factsUnder(C.Guard, K, *findArch(K.Processor));
    if (C.Cause.Kind == Obstacle::NoGain)
      C.Cause = Obstacle::None;
    C.IsOnTrial &= C.Facts.Threads == K.Facts.Threads;
  }
}

/// Code without loops executes all that it grows by. A loop that is unrolled in
/// part executes about as much as before, and one that is gone executes less.
/// Where only machine code is known, growth may have any cause.
static uint32_t allowedLength(const BuiltCopy &Built, const Cost &Original) {
  const Cost &Copy = Built.Code;
  // These two keep the old code for what is left over.
  if (Built.Merged.Count > 1)
    return 100 * (Built.Merged.Count + 3);
  if (Built.BatchedLoops)
    return 500;
  if (Copy.Loops < Original.Loops)
    return 300;
  return Copy.Loops && !Copy.IsMachineCode ? 125 : 105;
}

static Obstacle whyHarmful(const TargetState &T, const KernelPlan &K,
                           const CopyPlan &C) {
  const Resources *New = findCode(T.Built, C.Name),
                  *Old = findCode(T.Built, K.symbol());
  if (!New || !Old)
    return whyUnmeasured(T.Built, K);
  // Any file may ask about the original. But a merged block stands for several,
  // and has no means to wait for another.
  Stakes At{{{C.Facts.Threads}},
            C.Merges ? Stakes::Free : Stakes::Fixed,
            K.Code.Size ? allowedLength(*C.Built, K.Code) : 125};
  return {compareBuilds(T.Name, *Old, *New, At).Harm, "than the original"};
}

static void dropHarmfulCopies(TargetState &T) {
  for (KernelPlan &K : T.Current.Kernels)
    for (CopyPlan &C : K.Copies) {
      Obstacle Harm = !C.Cause && C.Built ? whyHarmful(T, K, C) : Obstacle();
      if (!Harm)
        continue;
      // It is built again with its loops as they were.
      if (C.Built->BatchedLoops) {
        C.MayBatch = false;
        C.Built.reset();
        continue;
      }
      C.Cause = Harm;
      // Those that gave way to it are no better.
      for (CopyPlan &Other : K.Copies)
        if (!C.Merges && Other.Cause.Kind == Obstacle::Redundant &&
            Other.Guard.Block == C.Guard.Block)
          Other.Cause = Harm;
    }
}

/// Whether \p P should be built again, to be rid of dropped copies. No guard
/// knows them, so in a large image a few cost less than that would.
static bool isWasteful(const Plan &P) {
  constexpr uint64_t QuicklyBuilt = 2000;
  uint64_t Live = 0, Dead = 0;
  for (const KernelPlan &K : P.Kernels) {
    Live += K.Code.Size;
    for (const CopyPlan &C : K.Copies)
      if (C.Built)
        (C.Cause ? Dead : Live) += std::max(C.Built->Code.Size, 1U);
  }
  return Dead && (Live < QuicklyBuilt || 2 * Dead > Live);
}

void subarch::reviseCopies(MutableArrayRef<TargetState> Targets,
                           MutableArrayRef<bool> IsStale) {
  // Each copy, by name and then by target.
  StringMap<SmallVector<CopyPlan *>> Versions;
  StringSet<> Needed;
  for (auto [Index, T] : enumerate(Targets)) {
    bool IsJudged = T.CanRebuild && !IsStale[Index];
    if (IsJudged)
      dropHarmfulCopies(T);
    for (KernelPlan &K : T.Current.Kernels)
      for (CopyPlan &C : K.Copies) {
        Versions.try_emplace(C.Name, Targets.size()).first->second[Index] = &C;
        // Only machine code shows whether the original could launch at all.
        if (const Resources *Original = findCode(T.Built, K.symbol());
            IsJudged && Original && !C.IsNeeded &&
            C.Cause.Kind == Obstacle::NoGain &&
            registersForbid(*processorOf(T.Name), *Original,
                            C.Facts.Threads.Max))
          Needed.insert(C.Name);
      }
  }

  // One guard serves every target.
  for (auto &[Name, All] : Versions) {
    for (CopyPlan *C : All)
      if (C && Needed.contains(Name)) {
        C->IsNeeded = true;
        C->IsOnTrial = false;
        if (is_contained({Obstacle::NoGain, Obstacle::OtherTarget},
                         C->Cause.Kind))
          C->Cause = Obstacle::None;
      }
    auto *Lacking = find_if(All, [](CopyPlan *C) { return !C || C->Cause; });
    if (CopyPlan *First = All.front(); Lacking == All.end() && First->Built)
      Lacking = find_if(All, [&](CopyPlan *C) {
        return C->Built && C->Built->Merged.Count != First->Built->Merged.Count;
      });
    for (CopyPlan *C : All)
      if (C && !C->Cause && Lacking != All.end())
        C->Cause = {Obstacle::OtherTarget, Targets[Lacking - All.begin()].Name};
    LaunchFacts Guard;
    for (auto [C, Stale] : zip(All, IsStale))
      if (C && !C->Cause && C->Built) {
        Guard.intersect(C->Guard);
        Guard.intersect(C->Built->Assumed);
      } else {
        Stale |= C && !C->Cause;
      }
    if (Guard.isImpossible())
      for (CopyPlan *C : All)
        C->Cause = Obstacle::NoMatch;
  }

  // It also passes the same arguments whichever target runs.
  if (!is_contained(IsStale, true))
    for (ArrayRef<CopyPlan *> All :
         map_range(Versions, [](auto &V) { return ArrayRef(V.second); }))
      if (All.front() && !All.front()->Cause && any_of(All, [&](CopyPlan *C) {
            return C->Built->Divisors != All.front()->Built->Divisors;
          }))
        for (auto [C, Stale] : zip(All, IsStale)) {
          C->MayDivide = false;
          Stale |= !C->Built->Divisors.empty();
        }

  for (auto [T, Stale] : zip(Targets, IsStale))
    Stale |= T.CanRebuild && isWasteful(T.Current);
}
