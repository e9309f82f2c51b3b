//===- LaunchSites.cpp - The launches of each kernel ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LaunchSites.h"
#include "subarch/Analysis/Diagnostics.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace subarch;

static SourcePlace placeOf(const Instruction &I) {
  const DILocation *Location = I.getDebugLoc().get();
  if (!Location || !Location->getLine())
    return {};
  SmallString<128> File = Location->getFilename();
  const DISubprogram *Scope = I.getFunction()->getSubprogram();
  if (sys::path::is_relative(File) && Scope && Scope->getUnit() &&
      Location->getDirectory() != Scope->getUnit()->getDirectory()) {
    File = Location->getDirectory();
    sys::path::append(File, Location->getFilename());
  }
  return {std::string(File), Location->getLine(), Location->getColumn()};
}

static Obstacle at(const Instruction &I, Obstacle Cause) {
  Cause.Place = placeOf(I);
  Cause.Function = sourceName(I.getFunction()->getName());
  return Cause;
}

/// The smallest interval around the members of \p Values within \p Within.
static Interval hull(const ValueSet &Values, Interval Within) {
  Interval Result = {Interval::Unbounded, 0};
  auto Add = [&](const APInt &Min, const APInt &Max) {
    Interval Part = {uint32_t(Min.getLimitedValue(Interval::Unbounded)),
                     uint32_t(Max.getLimitedValue(Interval::Unbounded))};
    Part.intersect(Within);
    if (!Part.isEmpty())
      Result.join(Part);
  };
  for (const ConstantRange &Range : Values) {
    if (Range.isWrappedSet()) {
      Add(Range.getUnsignedMin(), Range.getUpper() - 1);
      Add(Range.getLower(), Range.getUnsignedMax());
    } else if (!Range.isEmptySet()) {
      Add(Range.getUnsignedMin(), Range.getUnsignedMax());
    }
  }
  return Result;
}

/// The legal sizes among \p Values, since the runtime refuses the others. If
/// there are none, the illegal ones, for the warning to name.
static Interval sizesOf(const ValueSet &Values, uint32_t Limit) {
  Interval Legal = hull(Values, Interval::upTo(Limit));
  if (Legal.isEmpty()) {
    Interval Illegal = hull(Values, {0, Interval::Unbounded});
    return Illegal.isEmpty() ? Interval() : Interval::exactly(Illegal.Min);
  }
  // A size that only the hardware limits has no bound of its own.
  if (Legal.Max == Limit && !Legal.isExact() && Limit != Interval::Unbounded &&
      !hull(Values, Interval::exactly(Limit + 1)).isEmpty())
    Legal.Max = Interval::Unbounded;
  return Legal;
}

static Obstacle explainUnknown(Value *Cause) {
  Value *Source = Cause;
  if (auto *Load = dyn_cast_or_null<LoadInst>(Cause))
    Source = getUnderlyingObject(Load->getPointerOperand());
  if (auto *Parameter = dyn_cast_or_null<Argument>(Source)) {
    const Function &F = *Parameter->getParent();
    if (!F.hasLocalLinkage() && F.getName() != "main")
      return {Obstacle::BlockFromParameter, sourceName(F.getName())};
  }
  if (auto *Variable = dyn_cast_or_null<GlobalVariable>(Source))
    return {Obstacle::BlockFromVariable, demangle(Variable->getName())};
  return Obstacle::BlockAtRunTime;
}

SizeValues &LaunchSiteReader::sizesIn(Function &F) {
  std::unique_ptr<SizeValues> &Sizes = Values[&F];
  if (!Sizes)
    Sizes = std::make_unique<SizeValues>(
        Simplified.analyses().getResult<LazyValueAnalysis>(F),
        Simplified.analyses().getResult<DominatorTreeAnalysis>(F), Variables);
  return *Sizes;
}

/// The largest block that \p Query may ask about.
uint32_t LaunchSiteReader::queriedThreads(CallBase &Query) {
  constexpr unsigned BlockOperand = 2;
  if (!Query.getCalledOperand()->getName().contains("MaxActiveBlocks") ||
      Query.arg_size() <= BlockOperand ||
      !Query.getArgOperand(BlockOperand)->getType()->isIntegerTy())
    return Interval::Unbounded;
  return std::max(hull(sizesIn(*Query.getFunction())
                           .at(Query.getArgOperandUse(BlockOperand)),
                       Interval())
                      .Max,
                  1U);
}

/// Whether \p Setting concerns only shared memory or the cache beside it.
static bool setsMemory(const CallBase &Setting) {
  constexpr uint64_t MaxDynamicShared = 8, PreferredCarveout = 9;
  if (!Setting.getCalledOperand()->getName().ends_with("SetAttribute"))
    return true;
  auto *Key = Setting.arg_size() > 1
                  ? dyn_cast<ConstantInt>(Setting.getArgOperand(1))
                  : nullptr;
  return Key && (Key->equalsInt(MaxDynamicShared) ||
                 Key->equalsInt(PreferredCarveout));
}

void LaunchSiteReader::readLaunch(const HostKernel &K, CallBase &Marker,
                                  CallBase &Where, KernelUses &Uses) {
  SizeValues &Sizes = sizesIn(*Marker.getFunction());
  auto At = [&](unsigned Operand) {
    return Sizes.at(Marker.getArgOperandUse(Operand));
  };
  Uses.Handle.HasLaunchAttributes |=
      !hull(At(LaunchMarkers::Attributes), Interval()).isEmpty();

  const Arch &Any = anyArch(K.Maker);
  LaunchSite Site{placeOf(Where)};
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Site.Block[Axis] =
        sizesOf(At(LaunchMarkers::Block + Axis), Any.MaxBlock[Axis]);
    Site.Grid[Axis] =
        sizesOf(At(LaunchMarkers::Grid + Axis), Any.MaxGrid[Axis]);
    if (Site.Block[Axis].Max == Interval::Unbounded &&
        !Site.Block[Axis].isExact() && !Uses.Unbounded)
      Uses.Unbounded =
          at(Where, explainUnknown(Sizes.findUnknown(
                        *Marker.getArgOperand(LaunchMarkers::Block + Axis))));
  }
  Interval Shared = hull(At(LaunchMarkers::Shared), LaunchSite().Shared);
  if (!Shared.isEmpty())
    Site.Shared = Shared;
  Uses.Launches.push_back(Site);
  // Each end of a choice between constants is a launch that the source states.
  for (auto [Which, First] : {std::pair{&LaunchSite::Grid, LaunchMarkers::Grid},
                              {&LaunchSite::Block, LaunchMarkers::Block}})
    for (auto [Axis, Range] : enumerate(Site.*Which))
      if (Options.ChecksFacts && !Range.isExact() &&
          all_of(At(First + Axis),
                 [](const ConstantRange &R) { return R.isSingleElement(); }))
        for (uint32_t End : {Range.Min, Range.Max})
          if (End != Interval::Unbounded)
            (Uses.Launches.emplace_back(Site).*Which)[Axis] =
                Interval::exactly(End);
  if (!Stub || Where.getCalledFunction() != K.Stub)
    return;

  LaunchHint &Hint = Uses.Hints.emplace_back(LaunchHint{std::move(Site)});
  for (const IntegerParameter &P : Stub->Integers) {
    ValueSet Set = Sizes.at(Where.getArgOperandUse(P.StubIndex));
    if (const APInt *N =
            Set.size() == 1 ? Set.front().getSingleElement() : nullptr)
      Hint.Arguments.push_back(
          {P.Index, P.bits(), N->zext(P.bits()).getSExtValue()});
  }
}

void LaunchSiteReader::readUse(const HostKernel &K, Use &U, KernelUses &Uses) {
  auto *I = dyn_cast<Instruction>(U.getUser());
  if (isRegistration(U) || U.getUser() == K.Handle ||
      (I && I->getFunction() == K.Stub))
    return;
  auto Escape = [&](Obstacle Cause) {
    if (!Uses.Escape)
      Uses.Escape = std::move(Cause);
  };

  const LaunchMarkers &Markers = Simplified.markers();
  auto *Call = dyn_cast_or_null<CallBase>(I);
  RuntimeCall Kind = Call ? classifyRuntimeCall(*Call) : RuntimeCall::Other;
  if (Call && Markers.isLaunch(*Call))
    return readLaunch(K, *Call, *Call, Uses);
  if (Call && Call->isCallee(&U)) {
    if (CallBase *Push = Markers.findPush(*Call))
      return readLaunch(K, *Push, *Call, Uses);
    return Escape(at(*Call, Obstacle::Unmatched));
  }
  HandleUses &Handle = Uses.Handle;
  if (Kind == RuntimeCall::Setting)
    (setsMemory(*Call) ? Handle.SetsMemory : Handle.SetsOther) = true;
  else if (Kind == RuntimeCall::Occupancy)
    Handle.QueriedThreads =
        std::max(Handle.QueriedThreads, queriedThreads(*Call));
  else if (Kind != RuntimeCall::Query)
    Escape(I ? at(*I, Obstacle::AddressTaken) : Obstacle::AddressInVariable);
}

KernelUses LaunchSiteReader::read(const HostKernel &K) {
  KernelUses Uses;
  Uses.Handle.IsReplaceable = K.Stub->isInterposable();
  Stub = StubBody::read(K);
  SmallVector<GlobalObject *, 2> Addresses = {K.Stub};
  if (K.Handle != K.Stub)
    Addresses.push_back(K.Handle);
  for (GlobalObject *Address : Addresses) {
    Address->removeDeadConstantUsers();
    for (Use &U : Address->uses())
      readUse(K, U, Uses);
  }
  llvm::sort(Uses.Hints, [](const LaunchHint &A, const LaunchHint &B) {
    return A.Site < B.Site;
  });
  llvm::sort(Uses.Launches);
  Uses.Launches.erase(llvm::unique(Uses.Launches), Uses.Launches.end());
  return Uses;
}
