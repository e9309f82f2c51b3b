//===- Proofs.cpp - The device's side of a proof --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Proofs.h"
#include "LaunchWarnings.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace subarch;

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

/// Whether every use of \p V only keeps it alive.
static bool isOnlyKeptAlive(const Value &V) {
  return all_of(V.users(), [](const User *U) {
    if (isa<GlobalValue>(U))
      return is_contained(
          {"llvm.used", "llvm.compiler.used", "__clang_gpu_used_external"},
          U->getName());
    return isa<Constant>(U) && isOnlyKeptAlive(*U);
  });
}

Obstacle subarch::checkProof(const KernelEntry &Entry,
                             const KernelFacts &Kernel, LaunchFacts &Proved) {
  if (!isOnlyKeptAlive(Kernel.Kernel))
    return Obstacle::DeviceAddress;

  const Arch &A = Kernel.Processor;
  LaunchFacts Declared = Kernel.all();
  std::optional<LaunchFacts> Joined;
  for (const LaunchSite &Site : Entry.Launches) {
    std::optional<LaunchFacts> Facts = asLaunched(Site, A, Declared);
    if (Facts && Joined)
      Joined->join(*Facts);
    else if (Facts)
      Joined = Facts;
  }
  if (!Joined)
    return {Obstacle::NoLegalLaunch, A.Name};
  if (!Kernel.mayFixArguments(Entry))
    Joined->forgetArguments();

  LaunchFacts Both = Declared;
  Both.intersect(Proved = *Joined);
  Both.limitTo(A);
  if (Both.isImpossible())
    return Obstacle::Contradiction;
  // A private stub has its price, so the facts must be of some use.
  if (Entry.NeedsPrivateStub && Both.Threads == Declared.Threads &&
      !Kernel.gainsFrom(Both, Declared))
    return Entry.Cause ? Entry.Cause : Obstacle::NothingNew;
  if (std::min(Entry.Handle.QueriedThreads, Declared.Threads.Max) >
      Both.Threads.Max)
    return Obstacle::LargerQuery;
  return Obstacle::None;
}
