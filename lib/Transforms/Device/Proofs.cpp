//===- Proofs.cpp - The device's side of a proof --------------------------===//

#include "Proofs.h"
#include "LaunchWarnings.h"
#include "subarch/Analysis/Host/HostKernels.h"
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
  if (!whyImpossible(Site, A, Declared).empty())
    return std::nullopt;
  LaunchFacts Facts = Site.facts();
  Facts.Uniform = !IsAltered;
  return Facts;
}

ProofChecker::ProofChecker(const Module &M) : GraphEdit(findGraphEdit(M)) {}

/// Whether every use of \p V only keeps it alive.
static bool isOnlyKeptAlive(const Value &V) {
  return all_of(V.users(), [](const User *U) {
    if (isa<GlobalValue>(U))
      return U->getName() == "llvm.used" ||
             U->getName() == "llvm.compiler.used";
    return isa<Constant>(U) && isOnlyKeptAlive(*U);
  });
}

Expected<LaunchFacts> ProofChecker::check(const KernelEntry &Entry,
                                          const KernelFacts &Kernel) const {
  if (!Entry.Proved)
    return createStringError(Entry.Unproved);
  if (GraphEdit)
    return createStringError("device code calls " + GraphEdit->getName() +
                             ", which can resize a launch; declare "
                             "__launch_bounds__");
  if (!isOnlyKeptAlive(Kernel.Kernel))
    return createStringError(
        "device code takes its address; declare __launch_bounds__");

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
    return createStringError("none of its launches can succeed on " + A.Name);

  LaunchFacts Both = Declared;
  Both.intersect(*Joined);
  Both.limitTo(A);
  if (Both.isImpossible())
    return createStringError("its launches contradict its declared facts");
  if (Entry.NeedsPrivateStub && Both.sameSizes(Declared))
    return createStringError("its launches add nothing to its declared facts");
  if (std::min(Entry.Handle.QueriedThreads, Declared.Threads.Max) >
      Both.Threads.Max)
    return createStringError(
        "an occupancy query may ask about a larger block than any launch has, "
        "and a bound would change the answer; declare __launch_bounds__");
  return *Joined;
}
