//===- LaunchSites.cpp - The launches of each kernel ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LaunchSites.h"
#include "StubValues.h"
#include "WarpQueries.h"
#include "subarch/Analysis/Diagnostics.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace subarch;

LaunchSiteReader::LaunchSiteReader(HostSimplifier &Simplified,
                                   ArrayRef<HostKernel> Kernels,
                                   const ProofOptions &Options,
                                   bool SeesAllEdits)
    : Simplified(Simplified), Options(Options), SeesAllEdits(SeesAllEdits),
      Choices(Kernels, Variables), Flow(Simplified.markers(), Choices) {
  HasThreadStreams =
      any_of(*Kernels.front().Stub->getParent(), [](Function &F) {
        return F.getName().ends_with("_ptsz") || F.getName().ends_with("_spt");
      });
  if (!Options.MaxCopies)
    return;
  const LaunchMarkers &Markers = Simplified.markers();
  for (Function *F : Simplified.functions())
    for (Instruction &I : instructions(*F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      Use *Named = nullptr;
      if (Call && Markers.isLaunch(*Call))
        Named = &Call->getArgOperandUse(LaunchMarkers::Kernel);
      else if (Call && Call->isIndirectCall() && Markers.findPush(*Call))
        Named = &Call->getCalledOperandUse();
      if (Named && !Choices.kernelsOf(**Named))
        UnknownLaunches.push_back(Named);
    }
}

/// Where a budget ran out, that may be the true cause.
Obstacle LaunchSiteReader::at(const Instruction &I, Obstacle Cause) const {
  if (Simplified.isOverBudget(*I.getFunction()))
    Cause = Obstacle::OverBudget;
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

static Obstacle explainUnknown(Value &Size, SizeValues &Sizes) {
  if (Sizes.isCutFromClamp(Size))
    return Obstacle::BlockMayBeNegative;
  Value *Cause = Sizes.findUnknown(Size), *Source = Cause;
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

/// Whether the program may read the byte at \p Field from \p Address.
static bool mayRead(const Value &Address, int64_t Field,
                    const DataLayout &Layout) {
  return any_of(Address.uses(), [&](const Use &U) {
    const User *By = U.getUser();
    if (auto *Step = dyn_cast<GEPOperator>(By)) {
      APInt Offset(Layout.getIndexSizeInBits(0), 0);
      return !Step->accumulateConstantOffset(Layout, Offset) ||
             mayRead(*Step, Field - Offset.getSExtValue(), Layout);
    }
    if (isa<LoadInst>(By))
      return Field >= 0 &&
             Field < int64_t(Layout.getTypeStoreSize(By->getType()));
    if (isa<StoreInst>(By))
      return U.getOperandNo() == 0;
    auto *Call = dyn_cast<CallBase>(By);
    return !Call || !(Call->isLifetimeStartOrEnd() || isa<MemSetInst>(Call) ||
                      classifyRuntimeCall(*Call) == RuntimeCall::Query);
  });
}

/// A bound changes maxThreadsPerBlock, from which a program may take its block.
static bool readsLargestBlock(const CallBase &Query) {
  StringRef Name = Query.getCalledOperand()->getName();
  // The field's offset in hipFuncAttributes and in cudaFuncAttributes.
  int64_t Field = Name.starts_with("hip") ? 28 : 24;
  const Value &Answer = *Query.getArgOperand(0);
  return Name.ends_with("GetAttributes") &&
         (!isa<AllocaInst>(Answer) ||
          mayRead(Answer, Field, Query.getDataLayout()));
}

static bool setsMoreThanSharedLimit(CallBase &Setting) {
  IRBuilder<> B(&Setting);
  auto *IsLimit = dyn_cast<Constant>(createSetsSharedLimit(B, Setting));
  return IsLimit && IsLimit->isNullValue();
}

/// \p Call is that of the stub, if there is one.
static LaunchOperands operandsAt(CallBase &Marker, CallBase *Call,
                                 const StubBody &Stub) {
  LaunchOperands Operands;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Operands.append({{{LaunchValue::Block, Axis},
                      &Marker.getArgOperandUse(LaunchMarkers::Block + Axis)},
                     {{LaunchValue::Grid, Axis},
                      &Marker.getArgOperandUse(LaunchMarkers::Grid + Axis)}});
  for (auto [V, Operand] :
       zip(Stub.Values, Call ? operandsOf(*Call, Stub)
                             : SmallVector<Use *>(Stub.Values.size())))
    Operands.emplace_back(V.Value, Operand);
  return Operands;
}

/// A stub that is only declared does not show how its parameters lie. Those
/// that come before any structure can be told from its call and its symbol.
static LaunchOperands plainIntegersOf(CallBase &Call) {
  std::string Symbol = Call.getCalledOperand()->getName().str();
  ItaniumPartialDemangler Demangler;
  // An empty structure takes no operand, and shows only in the symbol.
  StringRef Types;
  std::unique_ptr<char, decltype(&std::free)> List(nullptr, &std::free);
  if (!Demangler.partialDemangle(Symbol.c_str())) {
    List.reset(Demangler.getFunctionParameters(nullptr, nullptr));
    Types = StringRef(List.get()).drop_front().drop_back();
  }
  static const Regex Plain(
      "^([^<(]*\\*|(unsigned |signed )?(char|short|int|long|long "
      "long)|bool|float|double)$");
  LaunchOperands Operands;
  for (Use &U : Call.args()) {
    StringRef Type;
    std::tie(Type, Types) = Types.split(", ");
    if (List ? !Plain.match(Type)
             : !Call.paramHasAttr(U.getOperandNo(), Attribute::NoUndef))
      break;
    if (U->getType()->isIntegerTy())
      Operands.push_back({{LaunchValue::Integer, U.getOperandNo(), 0,
                           std::max(U->getType()->getIntegerBitWidth(), 8U)},
                          &U});
  }
  return Operands;
}

void LaunchSiteReader::readArguments(const HostKernel &K, CallBase &Marker,
                                     const LaunchOperands &Operands,
                                     LaunchSite &Site) {
  Site.Arguments = proveArguments(Operands, sizesIn(*Marker.getFunction()));
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    relateGrid(Axis, *Marker.getArgOperand(LaunchMarkers::Grid + Axis),
               anyArch(K.Maker).MaxGrid[Axis], Operands, Site);
}

void LaunchSiteReader::readLaunch(const HostKernel &K, CallBase &Marker,
                                  Use &Named, KernelUses &Uses) {
  auto &Where = *cast<CallBase>(Named.getUser());
  SizeValues &Sizes = sizesIn(*Marker.getFunction());
  auto At = [&](unsigned Operand) {
    return Sizes.at(Marker.getArgOperandUse(Operand));
  };
  auto MayBeSet = [&](unsigned Flag) {
    return !hull(At(Flag), Interval()).isEmpty();
  };
  Uses.Handle.HasLaunchAttributes |= MayBeSet(LaunchMarkers::Attributes);

  const Arch &Any = anyArch(K.Maker);
  LaunchSite Site{placeOf(Where)};
  // The null stream cannot be captured, unless each thread has its own. An
  // attribute can hand the node to device code, whose symbols are not read.
  Site.MayBeEdited = (HasThreadStreams || MayBeSet(LaunchMarkers::HasStream)) &&
                     (!SeesAllEdits || MayBeSet(LaunchMarkers::Attributes));
  auto Candidates = Choices.kernelsOf(*Named);
  Site.MayBeOfAnother = !Candidates || Candidates->size() > 1;
  Site.MaxThreads = SizeValues::limitOfProduct(
      {Marker.getArgOperand(LaunchMarkers::Block),
       Marker.getArgOperand(LaunchMarkers::Block + 1),
       Marker.getArgOperand(LaunchMarkers::Block + 2)});
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Site.Block[Axis] =
        sizesOf(At(LaunchMarkers::Block + Axis), Any.MaxBlock[Axis]);
    Site.Grid[Axis] =
        sizesOf(At(LaunchMarkers::Grid + Axis), Any.MaxGrid[Axis]);
    if (std::min(Site.Block[Axis].Max, Site.MaxThreads) ==
            Interval::Unbounded &&
        !Site.Block[Axis].isExact() && !Uses.Unbounded)
      Uses.Unbounded =
          at(Where,
             explainUnknown(*Marker.getArgOperand(LaunchMarkers::Block + Axis),
                            Sizes));
  }
  Interval Shared = hull(At(LaunchMarkers::Shared), LaunchSite().Shared);
  if (!Shared.isEmpty())
    Site.Shared = Shared;
  bool KnowsArguments = Stub && &Where != &Marker &&
                        Where.getFunctionType() == K.Stub->getFunctionType();
  LaunchOperands Operands;
  if (Stub && WithArguments) {
    Operands = operandsAt(Marker, KnowsArguments ? &Where : nullptr, *Stub);
    readArguments(K, Marker, Operands, Site);
  } else if (Options.ChecksFacts && K.Stub->isDeclaration() &&
             Where.getCalledOperand() == K.Stub) {
    Site.Arguments = proveArguments(plainIntegersOf(Where), Sizes);
  }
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
  // A launch that is sure to fail, or to have attributes, never runs a copy.
  if (Stub && Options.MaxCopies && volume(corner(Site.Grid, &Interval::Max)) &&
      findBrokenLimit({Shape(), Site.Grid}, Any).empty() &&
      !hull(At(LaunchMarkers::Attributes), Interval::exactly(0)).isEmpty())
    addHints(K, Marker, {Site, Operands, KnowsArguments}, Uses);
}

/// A block that is made from the queried warp size has a hint for each target.
void LaunchSiteReader::addHints(const HostKernel &K, CallBase &Marker,
                                const LaunchHint &Hint, KernelUses &Uses) {
  std::vector<uint32_t> WarpSizes = Options.WarpSizes;
  if (WarpSizes.empty())
    WarpSizes.push_back(byVendor(K.Maker, 32, 64));
  for (uint32_t WarpSize : WarpSizes) {
    LaunchHint Own = Hint;
    for (auto [Axis, Range] : enumerate(Own.Site.Block))
      if (std::optional<uint64_t> N = valueForWarpSize(
              *Marker.getArgOperand(LaunchMarkers::Block + Axis), K.Maker,
              WarpSize);
          N && Range.contains(*N))
        Range = Interval::exactly(*N);
    bool IsQueried = Own.IsGuess = Own.Site.Block != Hint.Site.Block;
    Uses.Hints.push_back(guessBlock(K, Marker, std::move(Own)));
    if (!IsQueried)
      break;
  }
}

/// Where \p Hint has no bound on an axis, takes one from a default or a limit.
LaunchHint LaunchSiteReader::guessBlock(const HostKernel &K, CallBase &Marker,
                                        LaunchHint Hint) {
  SizeValues &Sizes = sizesIn(*Marker.getFunction());
  for (auto [Axis, Range] : enumerate(Hint.Site.Block)) {
    Interval Likely = {Interval::Unbounded, 0};
    if (Range.Max == Interval::Unbounded)
      for (uint64_t N : Sizes.likelyValues(
               *Marker.getArgOperand(LaunchMarkers::Block + Axis)))
        if (N > 1 && N <= anyArch(K.Maker).MaxBlock[Axis] && Range.contains(N))
          Likely.join(Interval::exactly(N));
    if (!Likely.isEmpty()) {
      Range = Likely;
      Hint.IsGuess = true;
    }
  }
  return Hint;
}

/// \p U is one that AddressFlow has found.
void LaunchSiteReader::readOperand(const HostKernel &K, Use &U,
                                   KernelUses &Uses) {
  const LaunchMarkers &Markers = Simplified.markers();
  auto &Call = *cast<CallBase>(U.getUser());
  if (Markers.isLaunch(Call))
    return readLaunch(K, Call, U, Uses);
  if (CallBase *Push = Call.isCallee(&U) ? Markers.findPush(Call) : nullptr)
    return readLaunch(K, *Push, U, Uses);

  HandleUses &Handle = Uses.Handle;
  RuntimeCall Kind = classifyRuntimeCall(Call);
  if (Kind == RuntimeCall::Setting) {
    // A setting that may be another kernel's is left to the guard.
    auto Candidates = Choices.kernelsOf(*U);
    bool IsSure = Candidates && Candidates->size() == 1;
    (IsSure && setsMoreThanSharedLimit(Call) ? Handle.SetsOther
                                             : Handle.SetsMemory) = true;
  } else if (Kind == RuntimeCall::Occupancy) {
    Handle.QueriedThreads =
        std::max(Handle.QueriedThreads, queriedThreads(Call));
  } else if (Kind == RuntimeCall::Query) {
    if (readsLargestBlock(Call))
      Handle.QueriedThreads = Interval::Unbounded;
  } else if (!Uses.Escape) {
    Uses.Escape = at(Call, Call.isCallee(&U) ? Obstacle::Unmatched
                                             : Obstacle::AddressTaken);
  }
}

KernelUses LaunchSiteReader::read(const HostKernel &K, bool ReadsArguments) {
  WithArguments = ReadsArguments;
  KernelUses Uses;
  Uses.Handle.IsReplaceable = K.Stub->isInterposable();
  Stub = StubBody::read(K);
  Uses.ParameterCount = Stub ? Stub->ParameterCount : 0;
  SetVector<Use *> Operands;
  bool IsOpen = false;
  for (Use *U : Choices.usesOf(K)) {
    const AddressFlow::Region &Region = Flow.follow(*U);
    auto *I = dyn_cast<Instruction>(U->getUser());
    if (!Region.IsOpen)
      Operands.insert(Region.Operands.begin(), Region.Operands.end());
    else if (!std::exchange(IsOpen, true))
      Uses.Escape = !I ? Obstacle::AddressInVariable
                       : at(*I, Region.IsOverBudget ? Obstacle::OverBudget
                                                    : Obstacle::AddressTaken);
  }
  for (Use *U : Operands)
    readOperand(K, *U, Uses);

  // An address that went out of sight may come back in any launch that fits.
  if (IsOpen && none_of(Uses.Hints, std::mem_fn(&LaunchHint::suggestsBlock))) {
    KernelUses Possible;
    for (Use *U : UnknownLaunches)
      if (auto &Call = *cast<CallBase>(U->getUser());
          !Call.isCallee(U) ||
          Call.getFunctionType() == K.Stub->getFunctionType())
        readOperand(K, *U, Possible);
    append_range(Uses.Hints, Possible.Hints);
  }

  llvm::sort(Uses.Hints, [](const LaunchHint &A, const LaunchHint &B) {
    return std::tie(A.Site.Place, A.Site.Block, A.Site.Grid, B.KnowsArguments,
                    A.Site) < std::tie(B.Site.Place, B.Site.Block, B.Site.Grid,
                                       A.KnowsArguments, B.Site);
  });
  // A launcher may make the same launch in two ways.
  Uses.Hints.erase(llvm::unique(Uses.Hints,
                                [](const LaunchHint &A, const LaunchHint &B) {
                                  return A.Site.Place == B.Site.Place &&
                                         A.Site.Block == B.Site.Block &&
                                         A.Site.Grid == B.Site.Grid &&
                                         A.Site.Shared == B.Site.Shared &&
                                         !B.KnowsArguments;
                                }),
                   Uses.Hints.end());
  llvm::sort(Uses.Launches);
  Uses.Launches.erase(llvm::unique(Uses.Launches), Uses.Launches.end());
  return Uses;
}
