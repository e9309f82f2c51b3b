//===- Proofs.cpp - Which proofs hold on a target -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The host says that it has seen every launch. Device code can still show more,
// such as a kernel's address, and each target refuses other launches.
//
//===----------------------------------------------------------------------===//

#include "Planning.h"
#include "subarch/Facts/LaunchFailure.h"

using namespace llvm;
using namespace subarch;

Obstacle subarch::whyNoSecondIdentity(Identity Kind, const KernelEntry &Entry,
                                      const DeviceKernel &K,
                                      uint32_t DefaultShared,
                                      StringRef OtherTarget) {
  const HandleUses &Handle = Entry.Handle;
  Effects Code = K.Code;
  bool IsStub = Kind == Identity::PrivateStub;
  if (Handle.IsReplaceable)
    return Obstacle::Weak;
  if (Code.has(Effects::CallsUnknown))
    return Obstacle::UnknownCall;
  if ((IsStub || Entry.HasSharedStub) && Code.has(Effects::UsesImage))
    return Obstacle::UsesImage;
  // A cluster's size can be a setting, which any file may make.
  if (K.Known.Cluster || Code.has(Effects::UsesClusters))
    return Obstacle::UsesClusters;
  if (Code.has(Effects::Waits))
    return Obstacle::Waits;
  // A guard runs the original for a launch that needs more shared memory.
  if (Handle.SetsOther || (IsStub && Handle.SetsMemory))
    return Obstacle::SetsAttributes;
  if (IsStub && Handle.HasLaunchAttributes)
    return Obstacle::LaunchAttributes;
  if (IsStub && any_of(Entry.Launches, [&](const LaunchSite &Site) {
        return Site.Shared.Max > DefaultShared;
      }))
    return Obstacle::NeedsShared;
  if (!IsStub && Code.has(Effects::DefinesSymbol))
    return Obstacle::DefinesSymbol;
  if (!OtherTarget.empty())
    return {Obstacle::OtherTarget, OtherTarget};
  return Obstacle::None;
}

bool subarch::gainsFrom(const DeviceKernel &K, const LaunchFacts &Narrower,
                        const LaunchFacts &Wider) {
  for (const auto &[V, Range] : Narrower.Arguments)
    if (V.What == LaunchValue::Integer && Range != Wider.rangeOf(V) &&
        K.reads(V))
      return true;
  KnownValues Before = Wider.fold(), After = Narrower.fold();
  return any_of(K.Reads, [&](LaunchRead R) { return Before[R] != After[R]; });
}

bool subarch::mayFixArguments(const DeviceKernel &K, const KernelEntry &Host) {
  // For nested loops over such an array, that can be a hundred times the code.
  return K.Parameters.size() == Host.ParameterCount &&
         !(K.Processor->traits().UnrollsPrivateArrays &&
           K.HasLargePrivateArray);
}

/// What a kernel sees of the launches at \p Site; nothing if every runtime
/// refuses them all.
static std::optional<LaunchFacts> asLaunched(LaunchSite Site, const Arch &A,
                                             const LaunchFacts &Declared) {
  // Some HIP runtimes multiply grid by block in 32 bits, and launch what is
  // left. All put a kernel's required block in place of the launch's.
  bool IsReplaced =
      A.MaxWorkItems && asExact(Declared.Block) && Site.Block != Declared.Block;
  bool IsAltered = false;
  for (auto [Block, Grid, Limit] : zip(Site.Block, Site.Grid, A.MaxBlock))
    if (Grid.Min &&
        (IsReplaced ||
         (A.MaxWorkItems &&
          uint64_t(std::min(Block.Max, Limit)) * Grid.Max > A.MaxWorkItems))) {
      Grid = Interval();
      IsAltered = true;
    }
  if (IsReplaced)
    Site.Block = Declared.Block;
  if (findBadSize(Site, A, Declared))
    return std::nullopt;
  LaunchFacts Facts = Site.facts();
  Facts.Uniform = !IsAltered;
  if (IsAltered)
    Facts.Conditions.clear();
  // The runtime holds an edited node to its block, and to nothing else.
  if (Site.MayBeEdited)
    Facts.Grid = Shape();
  return Facts;
}

/// Adds to \p P what \p Entry proves, or says why it proves nothing.
static Obstacle tryProof(const DeviceKernel &K, const KernelEntry &Entry,
                         StringRef GraphEdit, const Circumstances &Given,
                         KernelPlan &P) {
  if (!Entry.Proved)
    return Entry.Cause;
  if (Entry.NeedsPrivateStub)
    if (Obstacle Cause =
            whyNoSecondIdentity(Identity::PrivateStub, Entry, K,
                                P.DefaultShared, Given.OtherTarget)) {
      P.RefusesPrivateStub = true;
      return Cause;
    }
  if (!GraphEdit.empty())
    return {Obstacle::DeviceGraphEdit, GraphEdit};
  if (K.IsAddressTaken)
    return Obstacle::DeviceAddress;

  const Arch &A = *K.Processor;
  std::optional<LaunchFacts> Joined;
  for (const LaunchSite &Site : Entry.Launches) {
    std::optional<LaunchFacts> Facts = asLaunched(Site, A, P.Facts);
    if (Facts && Joined)
      Joined->join(*Facts);
    else if (Facts)
      Joined = Facts;
  }
  if (!Joined)
    return {Obstacle::NoLegalLaunch, A.Name};
  if (!mayFixArguments(K, Entry))
    Joined->forgetArguments();

  LaunchFacts Both = P.Facts;
  Both.intersect(*Joined);
  Both.limitTo(A);
  if (Both.isImpossible())
    return Obstacle::Contradiction;
  // A private stub has its price, so the facts must be of some use.
  if (Entry.NeedsPrivateStub && Both.Threads == P.Facts.Threads &&
      !gainsFrom(K, Both, P.Facts))
    return Entry.Cause ? Entry.Cause : Obstacle::NothingNew;
  if (std::min(Entry.Handle.QueriedThreads, P.Facts.Threads.Max) >
      Both.Threads.Max)
    return Obstacle::LargerQuery;
  // So little is not worth the trial that would show it to be harmless.
  if (P.NeedsResidency && Given.IsMeasured &&
      K.Declared.Threads.Max == Joined->Threads.Max &&
      Joined->Threads.Max < A.MaxThreadsPerBlock)
    return Obstacle::BoundedAlready;

  P.Proved.intersect(*Joined);
  P.Facts = Both;
  P.NeedsPrivateStub = Entry.NeedsPrivateStub;
  P.PrivateSymbol = Entry.PrivateSymbol;
  P.Cause = Entry.Cause;
  P.Launches.clear();
  for (const LaunchSite &Site : Entry.Launches)
    if (P.Launches.empty() || !(P.Launches.back() == Site.Place))
      P.Launches.push_back(Site.Place);
  return Obstacle::None;
}

static KernelPlan planKernel(const DeviceKernel &K, const DeviceRecord &Device,
                             const Circumstances &Given) {
  const Arch &A = *K.Processor;
  KernelPlan P{K.Name, K.Place, A.Name.str(),       K.Known,
               {},     K.Known, Given.WhyNoLaunches};
  P.NeedsResidency = P.MayWait =
      K.Code.has(Effects::Waits | Effects::CallsUnknown);
  P.UsesImage = K.Code.has(Effects::UsesImage);
  P.DefaultShared =
      A.traits().HasSharedOptIn
          ? A.SharedPerBlock -
                std::min<uint64_t>(A.SharedPerBlock, K.StaticShared)
          : Interval::Unbounded;
  for (const KernelEntry *Entry : K.FromHost) {
    P.NeedsResidency |=
        Entry->Handle.HasLaunchAttributes || Entry->Handle.QueriedThreads;
    if (Obstacle Cause = tryProof(K, *Entry, Device.GraphEdit, Given, P);
        !P.isProved())
      P.Cause = Cause;
    // Every target must have the same symbol.
    P.RefusesPrivateStub |= Entry->PrivateSymbol != P.PrivateSymbol;
    for (const LaunchSite &Site : Entry->Launches)
      if (std::optional<Dim3> Block = asExact(Site.Block);
          Block && !Site.MayBeOfAnother &&
          K.Declared.Threads.contains(volume(*Block)) &&
          volume(*Block) <= A.MaxThreadsPerBlock)
        P.LaunchedThreads = std::max(P.LaunchedThreads, volume(*Block));
  }
  if (!K.FromHost.empty())
    planCopies(K, Device.Taken, Given, P);
  return P;
}

Plan subarch::planTarget(const DeviceRecord &Device,
                         const Circumstances &Given) {
  Plan P;
  for (const DeviceKernel &K : Device.Kernels)
    P.Kernels.push_back(planKernel(K, Device, Given));
  return P;
}

void subarch::settleWithoutDevice(FactsFile &File) {
  for (KernelEntry &Entry : File.Kernels) {
    Obstacle Cause;
    if (Entry.NeedsPrivateStub)
      Cause = whyNoSecondIdentity(Identity::PrivateStub, Entry, {}, 0, "");
    else if (Entry.Handle.HasLaunchAttributes || Entry.Handle.QueriedThreads)
      Cause = Obstacle::CountsBlocks;
    if (Entry.Proved && Cause) {
      Entry.Proved = Entry.NeedsPrivateStub = false;
      Entry.Cause = Cause;
    }
  }
}
