//===- LaneDistance.cpp - Can two lanes touch one place? ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LaneDistance.h"
#include "subarch/Analysis/Device/DeviceModule.h"
#include "subarch/Compat.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/KnownBits.h"
#include <numeric>

using namespace llvm;
using namespace subarch;

/// Stands for a distance without limit.
static constexpr int64_t Far = INT32_MAX;

LaneDistance::LaneDistance(const Function &F, const Arch &A,
                           const LaunchFacts &Facts)
    : Layout(F.getDataLayout()), Matcher(*F.getParent(), A.Maker),
      IsKernel(none_of(F.users(), IsaPred<CallBase>) &&
               (F.getCallingConv() != CallingConv::C || !F.hasLocalLinkage())) {
  constexpr uint32_t WidestWarp = 64;
  uint32_t Lanes = warpSizeOf(F, A) ? warpSizeOf(F, A) : WidestWarp;
  // A warp lies within one row, or one plane, if those are made of whole warps.
  uint64_t Inner = 1;
  for (auto [Size, Most] : zip(Facts.Block, Spread)) {
    Most = Inner && Inner % Lanes == 0 ? 0 : Size.Max - 1;
    Inner *= Size.isExact() && Facts.Uniform ? Size.Max : 0;
  }
  const Shape &Block = Facts.Block;
  if (!Spread[1] && !Spread[2])
    Spread[0] = std::min(Block[0].Max, Lanes) - 1;
}

std::optional<unsigned> LaneDistance::threadAxisOf(const Value &V) const {
  auto *I = dyn_cast<Instruction>(&V);
  std::optional<LaunchRead> Read = I ? Matcher.match(*I) : std::nullopt;
  return Read && Read->What == Quantity::ThreadID ? std::optional(Read->Axis)
                                                  : std::nullopt;
}

bool LaneDistance::isUniform(const Value &V, unsigned Depth) {
  auto *I = dyn_cast<Instruction>(&V);
  if (!I)
    return IsKernel || !isa<Argument>(V);
  if (std::optional<LaunchRead> Read = Matcher.match(*I))
    return Read->What == Quantity::ThreadID ? !Spread[Read->Axis]
                                            : Read->What != Quantity::LaneID;
  if (auto Found = Uniform.find(I); Found != Uniform.end())
    return Found->second;
  bool Result = Depth &&
                isa<BinaryOperator, CastInst, CmpInst, SelectInst, FreezeInst,
                    GetElementPtrInst, ExtractValueInst, LoadInst>(I) &&
                all_of(I->operands(), [&](const Value *Operand) {
                  return isUniform(*Operand, Depth - 1);
                });
  return Uniform[I] = Result;
}

/// The least and greatest value of a term.
static std::pair<int64_t, int64_t> limitsOf(const Value &V,
                                            const DataLayout &Layout) {
  if (isa<BasicBlock>(V))
    return {0, Far};
  if (!V.getType()->isIntegerTy())
    return {-Far, Far};
  ConstantRange Range = compat::constantRange(&V, true, Layout)
                            .intersectWith(ConstantRange::fromKnownBits(
                                computeKnownBits(&V, Layout), true));
  if (Range.isEmptySet() || Range.getMinSignedBits() >= 32)
    return {-Far, Far};
  return {Range.getSignedMin().getSExtValue(),
          Range.getSignedMax().getSExtValue()};
}

int64_t LaneDistance::spreadOf(const Value &V) {
  if (std::optional<unsigned> Axis = threadAxisOf(V))
    return Spread[*Axis];
  if (isUniform(V))
    return 0;
  auto [Least, Most] = limitsOf(V, Layout);
  return Most - Least;
}

bool LaneDistance::mayMeet(Span First, Span Second, const Loop *Around) {
  // The second address minus the first is Fixed plus a multiple of Step, and
  // lies between Least and Most.
  int64_t Fixed = int64_t(Second.Start.Constant) - First.Start.Constant;
  int64_t Least = Fixed, Most = Fixed, Step = 0;
  auto Add = [&](int64_t Scale, std::pair<int64_t, int64_t> Limits) {
    int64_t A = Scale * Limits.first, B = Scale * Limits.second;
    Least += std::clamp(std::min(A, B), -2 * Far, Far);
    Most += std::clamp(std::max(A, B), -Far, 2 * Far);
    Step = A || B ? std::gcd(Step, Scale) : Step;
  };
  auto Changes = [&](const Value *V) {
    auto *Header = dyn_cast<BasicBlock>(V);
    return Around &&
           (Header ? Around->contains(Header) : !Around->isLoopInvariant(V));
  };
  for (const auto &Term : First.Start.Terms) {
    auto [V, Scale] = Term;
    if (!is_contained(Second.Start.Terms, Term))
      Add(-int64_t(Scale), limitsOf(*V, Layout));
    else if (Changes(V))
      Add(Scale, {V == Around->getHeader() ? 1 : -Far, Far});
    else
      Add(Scale, {-spreadOf(*V), spreadOf(*V)});
  }
  for (const auto &Term : Second.Start.Terms)
    if (!is_contained(First.Start.Terms, Term))
      Add(Term.second, limitsOf(*Term.first, Layout));

  Least = std::max(Least, 1 - Second.Size);
  Most = std::min(Most, First.Size - 1);
  return Least <= Most &&
         (!Step ||
          Fixed + divideFloorSigned(Most - Fixed, Step) * Step >= Least);
}

bool LaneDistance::isOwn(Span Bytes) {
  // Each axis must step over all that the lower ones reach.
  std::array<int64_t, 3> Scales = {};
  for (auto [V, Scale] : Bytes.Start.Terms)
    if (std::optional<unsigned> Axis = threadAxisOf(*V))
      Scales[*Axis] += Scale;
    else if (!isUniform(*V))
      return false;
  int64_t Reach = Bytes.Size;
  for (auto [Scale, Most] : zip(Scales, Spread)) {
    if (Most && std::abs(Scale) < Reach)
      return false;
    Reach += std::abs(Scale) * Most;
  }
  return true;
}
