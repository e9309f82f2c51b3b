//===- Proofs.cpp - The device's side of a proof --------------------------===//

#include "Proofs.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Analysis/HostKernels.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace subarch;

static LaunchFacts factsOf(const LaunchSite &Site) {
  LaunchFacts Facts{Site.Block, Site.Grid};
  // Both runtimes count the grid in whole blocks.
  Facts.Uniform = true;
  Facts.Origins = FromLaunches;
  Facts.intersect({});
  return Facts;
}

/// Why no launch that \p Site describes runs as it is written, or "".
static std::string whyImpossible(const LaunchSite &Site, const Arch &A,
                                 const LaunchFacts &Declared) {
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (!Site.Block[Axis].Min || !Site.Grid[Axis].Min)
      return formatv("{0} {1} is zero", Site.Block[Axis].Min ? "grid" : "block",
                     "xyz"[Axis]);
  LaunchFacts Facts = factsOf(Site);
  if (std::string Limit = findBrokenLimit(Facts, A); !Limit.empty())
    return Limit;
  LaunchFacts Bound{Declared.Block, Shape(), Declared.Threads};
  Bound.intersect(Facts);
  if (!Bound.isImpossible())
    return "";
  return formatv("it has {0}, but the kernel is declared with {1}",
                 Facts.describeBlock(), Declared.describeBlock());
}

static std::string whyIllegal(const LaunchSite &Site, const Arch &A,
                              const LaunchFacts &Declared) {
  if (Site.Shared.Min > A.SharedPerBlockOptIn)
    return formatv("{0} bytes of shared memory exceed the limit of {1} on {2}",
                   Site.Shared.Min, A.SharedPerBlockOptIn, A.Name);
  return whyImpossible(Site, A, Declared);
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
  if (!whyImpossible(Site, A, Declared).empty())
    return std::nullopt;
  LaunchFacts Facts = factsOf(Site);
  Facts.Uniform = !IsAltered;
  return Facts;
}

void subarch::warnOfIllegalLaunches(Module &M, const KernelEntry &Entry,
                                    const Arch &A,
                                    const LaunchFacts &Declared) {
  // One line may be reached with several sizes, of which one may be legal.
  for (ArrayRef<LaunchSite> Rest = Entry.Launches; !Rest.empty();) {
    ArrayRef<LaunchSite> Same = Rest.take_while([&](const LaunchSite &Site) {
      return Site.Place == Rest.front().Place;
    });
    Rest = Rest.drop_front(Same.size());
    if (all_of(Same, [&](const LaunchSite &Site) {
          return !whyIllegal(Site, A, Declared).empty();
        }))
      warnAt(
          M, Same.front().Place,
          "this launch of '" + sourceName(Entry.Name) +
              "' can never succeed: " + whyIllegal(Same.front(), A, Declared));
  }
}

/// With room for the padding before it.
static uint64_t sharedSizeOf(const Value &V) {
  constexpr unsigned SharedAddressSpace = 3;
  auto *Variable = dyn_cast<GlobalVariable>(&V);
  if (!Variable || Variable->getAddressSpace() != SharedAddressSpace)
    return 0;
  const DataLayout &Layout = Variable->getDataLayout();
  return Layout.getTypeAllocSize(Variable->getValueType()) +
         Layout.getPreferredAlign(Variable).value() - 1;
}

ProofChecker::ProofChecker(const Module &M) : GraphEdit(findGraphEdit(M)) {
  for (const GlobalVariable &Variable : M.globals())
    AllStaticShared += sharedSizeOf(Variable);
}

/// The variables that \p Kernel may use; all of them if it calls indirectly.
static SmallVector<const GlobalVariable *> variablesOf(const Function &Kernel) {
  SetVector<const Constant *> Reached;
  Reached.insert(&Kernel);
  auto AddOperands = [&](const User &U) {
    for (const Value *Operand : U.operands())
      if (isa<Constant>(Operand) && !isa<ConstantData>(Operand))
        Reached.insert(cast<Constant>(Operand));
  };
  SmallVector<const GlobalVariable *> Variables;
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    if (auto *Variable = dyn_cast<GlobalVariable>(Reached[Next]))
      Variables.push_back(Variable);
    AddOperands(*Reached[Next]);
    if (auto *F = dyn_cast<Function>(Reached[Next]))
      for (const Instruction &I : instructions(*F)) {
        if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->isIndirectCall())
          return SmallVector<const GlobalVariable *>(
              make_pointer_range(Kernel.getParent()->globals()));
        AddOperands(I);
      }
  }
  return Variables;
}

/// An upper bound.
static uint64_t staticSharedOf(const Function &Kernel) {
  uint64_t Bytes = 0;
  for (const GlobalVariable *Variable : variablesOf(Kernel))
    Bytes += sharedSizeOf(*Variable);
  return Bytes;
}

static bool outlivesLaunch(const GlobalVariable *Variable) {
  return !Variable->isDeclaration() && !sharedSizeOf(*Variable) &&
         (!Variable->isConstant() || Variable->isExternallyInitialized());
}

bool subarch::usesDeviceState(const Function &Kernel) {
  return any_of(variablesOf(Kernel), outlivesLaunch);
}

/// A local static is one variable in the program, but one in each file's image.
static bool hasLocalStatics(const Function &Kernel) {
  return any_of(variablesOf(Kernel), [](const GlobalVariable *Variable) {
    return outlivesLaunch(Variable) && Variable->getName().starts_with("_ZZ");
  });
}

uint32_t ProofChecker::defaultSharedLimit(const KernelFacts &K) const {
  // Only NVIDIA has such a setting.
  if (!K.Processor.isNVIDIA())
    return Interval::Unbounded;
  uint64_t Limit = K.Processor.SharedPerBlock;
  return Limit -
         std::min(Limit, AllStaticShared ? staticSharedOf(K.Kernel) : 0);
}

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
  uint64_t Shared = 0;
  for (const LaunchSite &Site : Entry.Launches) {
    Shared = std::max<uint64_t>(Shared, Site.Shared.Max);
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
  if (Entry.NeedsPrivateStub && hasLocalStatics(Kernel.Kernel))
    return createStringError(
        "with a private stub, each file would have its own copy of its static "
        "variables; make it static");
  if (Entry.NeedsDefaultShared && Shared && Shared > defaultSharedLimit(Kernel))
    return createStringError(
        "it may need more than " + Twine(A.SharedPerBlock) +
        " bytes of shared memory, which another file may have allowed on its "
        "shared stub; make it static");
  return *Joined;
}
