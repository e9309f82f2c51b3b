//===- KernelFacts.cpp - Combines the facts about one kernel --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KernelFacts.h"
#include "subarch/Analysis/Device/RecordedFacts.h"
#include "subarch/Analysis/Diagnostics.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace subarch;

KernelFacts::KernelFacts(Function &Kernel, const Arch &Processor,
                         const LaunchFacts &InSource)
    : Kernel(Kernel), Processor(Processor), InSource(InSource),
      Declared(InSource), Stated(InSource), Recorded(recordedFacts(Kernel)),
      IsNews(!Recorded.Origins) {
  // The directives of an earlier run are not the source's.
  if (Recorded.Origins)
    Stated.Origins = 0;
  if (std::string Limit = findBrokenLimit(Stated, Processor); !Limit.empty())
    fail(Limit);
  else if (all().isImpossible())
    fail("its attributes contradict the facts that subarch-bounds recorded");
}

void KernelFacts::fail(const Twine &Message) {
  diagnose(Kernel, DS_Error, Message);
  Failed = true;
}

void KernelFacts::warn(const Twine &Message) {
  diagnose(Kernel, DS_Warning, Message);
}

static std::string threadLimit(uint32_t Threads, const Arch &A) {
  if (Threads == Interval::Unbounded || Threads <= A.MaxThreadsPerBlock)
    return "";
  return formatv("a bound of {0} threads exceeds the limit of {1} on {2}",
                 Threads, A.MaxThreadsPerBlock, A.Name);
}

void KernelFacts::declare(const LaunchFacts &Facts, const Twine &Where) {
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

void KernelFacts::checkHints(bool HardwareBound) {
  if (Failed || !IsNews)
    return;
  const Arch &A = Processor;
  if (std::string Limit = threadLimit(Stated.Threads.Max, A);
      !Limit.empty() && (Stated.Origins & FromSource))
    warn(Limit);
  // OpenMP writes num_teams as a limit on the cluster, for any processor.
  if (Stated.MaxClusterBlocks && !A.MaxPortableCluster &&
      !Kernel.hasFnAttribute("omp_target_num_teams"))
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

void KernelFacts::addProved(const LaunchFacts &Facts) {
  LaunchFacts Before = all();
  Stated.intersect(Facts);
  IsNews |= !all().saysSame(Before);
}

KernelFacts KernelFacts::forCopy(Function &Copy,
                                 const LaunchFacts &Guarded) const {
  LaunchFacts Both = all();
  Both.intersect(Guarded);
  KernelFacts Result(Copy, Processor, Both);
  Result.InSource = InSource;
  Result.Declared = Declared;
  Result.Original = &Kernel;
  return Result;
}

LaunchFacts KernelFacts::all() const {
  LaunchFacts Facts = Stated;
  Facts.intersect(Recorded);
  Facts.limitTo(Processor);
  return Facts;
}

bool KernelFacts::hasThreadBound() const {
  return Stated.Threads.Max <= Processor.MaxThreadsPerBlock ||
         (Stated.Origins & FromSource &&
          Stated.Threads.Max != Interval::Unbounded) ||
         all().Threads.Max < Processor.MaxThreadsPerBlock;
}
