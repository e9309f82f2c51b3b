//===- StatedFacts.cpp - What is said of a kernel -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Decide/StatedFacts.h"
#include "subarch/Decide/Decide.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace subarch;

StatedFacts::StatedFacts(const Arch &Processor, const LaunchFacts &InSource,
                         const LaunchFacts &Recorded, Listener Say)
    : Processor(Processor), InSource(InSource), Declared(InSource),
      Stated(InSource), Recorded(Recorded), Say(std::move(Say)),
      IsNews(!Recorded.Origins) {
  // The directives of an earlier run are not the source's.
  if (Recorded.Origins)
    Stated.Origins = 0;
  if (std::string Limit = findBrokenLimit(Stated, Processor); !Limit.empty())
    fail(Limit);
  else if (all().isImpossible())
    fail("its attributes contradict the facts that subarch-bounds recorded");
}

void StatedFacts::fail(const Twine &Message) {
  Say(true, Message);
  Failed = true;
}

static std::string threadLimit(uint32_t Threads, const Arch &A) {
  if (Threads == Interval::Unbounded || Threads <= A.MaxThreadsPerBlock)
    return "";
  return formatv("a bound of {0} threads exceeds the limit of {1} on {2}",
                 Threads, A.MaxThreadsPerBlock, A.Name);
}

void StatedFacts::declare(const LaunchFacts &Facts, const Twine &Where) {
  if (Failed || !Facts.Origins)
    return;
  // Limits on the axes may multiply to more threads than a block can have.
  std::string Limit = findBrokenLimit(Facts, Processor);
  if (Limit.empty() && Facts.Block[0].Max == Facts.Threads.Max)
    Limit = threadLimit(Facts.Threads.Max, Processor);
  if (!Limit.empty())
    return fail(Limit + " (from " + Where + ")");

  LaunchFacts Before = all(), Known = Stated;
  Declared.intersect(Facts);
  Stated.intersect(Facts);
  if (all().isImpossible()) {
    Known.intersect(Recorded);
    return fail(Where + " declares " + Facts.describe() +
                ", but the kernel already has " + Known.describe() + " on " +
                Processor.Name + "; change one of them");
  }
  IsNews |= !(all() == Before);
  if (IsNews && Facts.Cluster &&
      volume(*Facts.Cluster) > Processor.MaxPortableCluster)
    warn(formatv("a cluster of {0} blocks exceeds the portable limit of {1} on "
                 "{2}",
                 volume(*Facts.Cluster), Processor.MaxPortableCluster,
                 Processor.Name));
}

void StatedFacts::declare(ArrayRef<const EntryIndex::Entry *> Entries,
                          Fitter Fit, DeviceKernel &Kernel,
                          std::vector<Warning> &Warnings) {
  for (const EntryIndex::Entry *E : Entries)
    if (E->Kernel.FromHost)
      Kernel.FromHost.push_back(&E->Kernel);
  if (IsNews && InSource.Grid != Shape())
    for (const KernelEntry *Host : Kernel.FromHost) {
      LaunchFacts Grid{Shape(), InSource.Grid};
      checkLaunches(*Host, Processor, Grid, "its attribute", Warnings);
    }
  for (const EntryIndex::Entry *E : Entries) {
    LaunchFacts Written = E->Kernel.Declared;
    if (!Written.Origins)
      continue;
    if (Error Bad =
            Fit(Written).moveInto(static_cast<ArgumentFacts &>(Written)))
      fail(toString(std::move(Bad)) + " (from " + E->Path + ")");
    for (const KernelEntry *Host : Kernel.FromHost)
      checkLaunches(*Host, Processor, Written, E->Path, Warnings);
    if (!Written.saysSame({}))
      declare(Written, E->Path);
  }
  Kernel.Declared = Declared;
  Kernel.Known = all();
}

void StatedFacts::checkHints(bool HardwareBound, bool IsOpenMP) {
  if (Failed || !IsNews)
    return;
  const Arch &A = Processor;
  if (std::string Limit = threadLimit(Stated.Threads.Max, A);
      !Limit.empty() && (Stated.Origins & FromSource))
    warn(Limit);
  // OpenMP writes num_teams as a limit on the cluster, for any processor.
  if (Stated.MaxClusterBlocks && !A.MaxPortableCluster && !IsOpenMP)
    warn(formatv("a limit of {0} blocks a cluster needs sm_90 or later, and "
                 "{1} has no clusters",
                 Stated.MaxClusterBlocks, A.Name));

  if (A.traits().HasWavesPerEU) {
    if (Stated.MinWavesPerEU > A.AMD.MaxWavesPerEU)
      warn(formatv("{0} waves per EU exceed the limit of {1} on {2}",
                   Stated.MinWavesPerEU, A.AMD.MaxWavesPerEU, A.Name));
    return;
  }
  uint64_t Blocks = Stated.MinBlocksPerSM;
  uint32_t Threads = all().Threads.Max;
  if (Blocks > A.MaxBlocksPerSM)
    warn(formatv("{0} blocks per SM exceed the limit of {1} on {2}", Blocks,
                 A.MaxBlocksPerSM, A.Name));
  else if (Blocks && !HardwareBound && !hasThreadBound())
    warn("a minimum of blocks per SM has no effect without a bound on threads");
  else if (Blocks * alignTo(Threads, A.WarpSize) > A.MaxThreadsPerSM)
    warn(formatv("{0} blocks of {1} threads exceed the limit of {2} threads "
                 "per SM on {3}",
                 Blocks, Threads, A.MaxThreadsPerSM, A.Name));
}

void StatedFacts::addProved(const LaunchFacts &Facts) {
  LaunchFacts Before = all();
  Stated.intersect(Facts);
  IsNews |= !all().saysSame(Before);
}

LaunchFacts StatedFacts::all() const {
  LaunchFacts Facts = Stated;
  Facts.intersect(Recorded);
  Facts.limitTo(Processor);
  return Facts;
}

bool StatedFacts::hasThreadBound() const {
  return Stated.Threads.Max <= Processor.MaxThreadsPerBlock ||
         (Stated.Origins & FromSource &&
          Stated.Threads.Max != Interval::Unbounded) ||
         all().Threads.Max < Processor.MaxThreadsPerBlock;
}
