//===- ProofPlanner.cpp - Takes up the host's findings --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ProofPlanner.h"
#include "Copies.h"
#include "Proofs.h"
#include "Remarks.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Analysis/Host/Graphs.h"

using namespace llvm;
using namespace subarch;

ProofPlanner::ProofPlanner(Module &M, const Request &Job)
    : Job(Job), Code(M, Job.IsRelocatable),
      GraphEdit(findUse(M, mayEditGraph)) {}

Obstacle ProofPlanner::forgone(StringRef Name) const {
  for (const std::string &Key : {Name.str(), std::string("*")})
    if (auto Found = Job.Forgone.find(Key); Found != Job.Forgone.end())
      return Found->second;
  return Obstacle::None;
}

IdentityEvidence ProofPlanner::evidenceOf(const KernelFacts &K) {
  uint64_t Limit = K.Processor.SharedPerBlock;
  return {Code.of(K.Kernel), K.all().Cluster.has_value(),
          K.Processor.traits().HasSharedOptIn
              ? uint32_t(Limit - std::min(Limit, Code.staticSharedOf(K.Kernel)))
              : Interval::Unbounded,
          Job.OtherTarget};
}

Obstacle ProofPlanner::tryProof(KernelFacts &Facts, const KernelEntry &Entry,
                                KernelSummary &Summary) {
  if (!Entry.Proved)
    return Entry.Cause;
  if (Entry.NeedsPrivateStub)
    if (Obstacle Cause = whyNoSecondIdentity(Identity::PrivateStub, Entry,
                                             evidenceOf(Facts))) {
      Summary.RefusesPrivateStub = true;
      if (Job.HostAnswer.empty())
        diagnose(Facts.Kernel, DS_Warning,
                 "subarch-launches made its stub private, but " +
                     Cause.cause() +
                     "; make it static, or run that pass without options");
      return Cause;
    }
  if (GraphEdit)
    return {Obstacle::DeviceGraphEdit, GraphEdit->getName()};
  LaunchFacts Proved;
  if (Obstacle Cause = checkProof(Entry, Facts, Proved))
    return Cause;
  bool NeedsResidency = Summary.NeedsResidency || Summary.MayWait;
  // So little is not worth the second build that would show it to be harmless.
  if (NeedsResidency && !Job.HostAnswer.empty() &&
      Facts.declared().Threads.Max == Proved.Threads.Max &&
      Proved.Threads.Max < Facts.Processor.MaxThreadsPerBlock)
    return Obstacle::BoundedAlready;
  Obstacle Forgone = forgone(Entry.Name);
  // Every target must have the same symbol. If one gave it up with the proof,
  // all the others would have to be built again.
  if (Forgone.Kind != Obstacle::OtherTarget)
    Summary.PrivateSymbol = Entry.PrivateSymbol;
  Summary.NeedsPrivateStub =
      Entry.NeedsPrivateStub && (!Forgone || !Summary.PrivateSymbol.empty());
  if (Forgone)
    return Forgone;

  Facts.addProved(Proved);
  Summary.NeedsResidency = NeedsResidency;
  return Obstacle::None;
}

void ProofPlanner::plan(KernelFacts &Facts,
                        ArrayRef<const KernelEntry *> FromHost) {
  KernelSummary Summary{Facts.Kernel.getName().str()};
  Summary.Cause =
      Job.HostAnswer.empty() ? Job.WhyNoLaunches : Obstacle::NotInHost;
  Summary.MayWait =
      !FromHost.empty() &&
      Code.of(Facts.Kernel).has(Effects::Waits | Effects::CallsUnknown);
  ArrayRef<LaunchSite> Behind;
  for (const KernelEntry *Entry : FromHost) {
    Summary.NeedsResidency |=
        Entry->Handle.HasLaunchAttributes || Entry->Handle.QueriedThreads;
    if (Obstacle Cause = tryProof(Facts, *Entry, Summary);
        Cause && Behind.empty())
      Summary.Cause = Cause;
    else if (!Cause)
      std::tie(Behind, Summary.Cause) = std::tie(Entry->Launches, Entry->Cause);
    Summary.RefusesPrivateStub |= Entry->PrivateSymbol != Summary.PrivateSymbol;
    for (const LaunchSite &Site : Entry->Launches)
      if (std::optional<Dim3> Block = asExact(Site.Block);
          Block && !Site.MayBeOfAnother &&
          Facts.declared().Threads.contains(volume(*Block)) &&
          volume(*Block) <= Facts.Processor.MaxThreadsPerBlock)
        Summary.LaunchedThreads =
            std::max(Summary.LaunchedThreads, volume(*Block));
  }
  Summary.Facts = Facts.all();
  if (!Behind.empty())
    Summary.Detail =
        "launched at " + Behind.front().Place.str() +
        (Behind.front().Place == Behind.back().Place ? "" : " and elsewhere");
  if (Facts.isNews() && Summary.Facts.Origins != FromTable)
    remarkOnBound(Facts, Behind);
  if (Facts.isNews() && Summary.Cause && !asExact(Summary.Facts.Block))
    remarkOnMissedProof(Facts, Summary.Cause);
  Decided.Built.push_back(Summary);

  // A copy would bring back the harm for which the proof was dropped.
  if (!FromHost.empty() && !FromHost.back()->Copies.empty() &&
      !is_contained(
          {Obstacle::Spills, Obstacle::FewerResident, Obstacle::Unreadable},
          Summary.Cause.Kind))
    planCopies(Facts, *FromHost.back(), Summary.NeedsResidency);
}

void ProofPlanner::planCopies(const KernelFacts &Facts,
                              const KernelEntry &Entry, bool NeedsResidency) {
  IdentityEvidence Evidence = evidenceOf(Facts);
  Obstacle Refusal = whyNoSecondIdentity(Identity::Copy, Entry, Evidence);
  size_t Original = Decided.Built.size() - 1;
  for (const KernelCopy &Copy : distinctCopies(Facts, Entry)) {
    KernelSummary Summary{
        Copy.Name, {}, CopyDetail.str() + Copy.Reason, 0, Entry.Name};
    Summary.NeedsResidency = NeedsResidency;
    Summary.Guard = Copy.Facts;
    Summary.MaxShared = Evidence.DefaultShared;
    Summary.UsesImage = Evidence.Code.has(Effects::UsesImage);
    if (Facts.Kernel.arg_size() == Entry.ParameterCount)
      Summary.Samples = Copy.Samples;
    Obstacle Cause = Refusal ? Refusal : forgone(Copy.Name);
    if (!Cause && Copy.LeastShared > Evidence.DefaultShared)
      Cause = Obstacle::LargeShared;
    if (!Cause)
      Cause = factsForCopy(Facts, Copy, Summary.Facts);
    // Only machine code shows whether the original could launch at all.
    bool IsNeeded = is_contained(Job.NeededCopies, Copy.Name),
         FoldsNothing = Cause.Kind == Obstacle::NoGain;
    // A tighter bound may save registers, which no IR shows.
    Summary.IsOnTrial =
        !IsNeeded && !Facts.Kernel.hasOptNone() &&
        (FoldsNothing || Summary.Facts.Threads == Facts.all().Threads);
    if (FoldsNothing &&
        (IsNeeded || (Summary.IsOnTrial && !Summary.Samples.empty() &&
                      Facts.readsOpenInteger())))
      Cause = Obstacle::None;
    else if (FoldsNothing)
      Decided.Built[Original].Gainless.push_back(
          {Copy.Name, Summary.Facts.Threads.Max});
    // The last pass remarks on the others, when their conditions are known.
    if (Cause)
      remarkOnCopy(Facts.Kernel, Facts.Processor, Summary, Cause);
    else
      Decided.Built.push_back(std::move(Summary));
  }
}
