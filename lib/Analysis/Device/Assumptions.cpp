//===- Assumptions.cpp - What a kernel may take for granted ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Assumptions.h"

using namespace llvm;
using namespace subarch;

ValueRange Assumptions::State::rangeOf(const LaunchValue &V) const {
  auto Found = Ranges.find(V);
  return Found == Ranges.end() ? V.fullRange() : Found->second;
}

/// By the ranges alone, or after taking off a multiple of one condition.
bool Assumptions::State::implies(const Polynomial &P) const {
  auto RangeOf = [&](const LaunchValue &V) { return rangeOf(V); };
  if (P.isNonNegative(RangeOf))
    return true;
  for (const Polynomial &Known : Conditions)
    for (const auto &[Factors, Coefficient] : Known.terms())
      if (int64_t Times = P.coefficient(Factors) / Coefficient;
          !Factors.empty() && Times > 0 &&
          (P - Known * Times).isNonNegative(RangeOf))
        return true;
  return false;
}

void Assumptions::State::add(const Polynomial &P) {
  int64_t Constant = P.coefficient({});
  Polynomial Rest = P - Constant;
  if (Rest.terms().size() != 1 || Rest.terms().begin()->first.size() != 1)
    return Conditions.push_back(P);
  const auto &[Factors, Slope] = *Rest.terms().begin();
  ValueRange Range = rangeOf(Factors.front()), Limit;
  if (Slope > 0)
    Limit.Min = divideCeilSigned(-Constant, Slope);
  else
    Limit.Max = divideFloorSigned(Constant, -Slope);
  Range.intersect(Limit);
  Ranges[Factors.front()] = Range;
}

Assumptions::Assumptions(const LaunchFacts &Facts,
                         ArrayRef<LaunchSample> Samples)
    : Samples(Samples) {
  Given.Ranges = Facts.Arguments;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Interval Block = Facts.Block[Axis], Grid = Facts.Grid[Axis];
    Given.Ranges[{LaunchValue::Block, Axis}] = {Block.Min, Block.Max};
    Given.Ranges[{LaunchValue::Grid, Axis}] = {Grid.Min, Grid.Max};
  }
  for (const Polynomial &Condition : Facts.Conditions)
    Given.add(Condition);
  Given.Missed.resize(Samples.size());
  Now = Given;
}

Polynomial Assumptions::valueOf(const LaunchValue &V) const {
  ValueRange Range = Given.rangeOf(V);
  return Range.isExact() ? Polynomial(Range.Min) : Polynomial(V);
}

bool Assumptions::canPass(const Polynomial &P) const {
  auto IsSampled = [&](const LaunchValue &V) {
    return all_of(Samples,
                  [&](auto &Sample) { return Sample.Values.count(V); });
  };
  return P.isKnown() && !Samples.empty() &&
         all_of(make_first_range(P.terms()),
                [&](auto &Factors) { return all_of(Factors, IsSampled); });
}

bool Assumptions::vote(const Polynomial &P, Odds Needed) {
  constexpr double RecordedShare = 0.8, GuessedShares[] = {1, 0.5, 0.1};
  double Guesses = 0, GuessesMet = 0;
  for (auto [Index, Sample] : enumerate(Samples)) {
    const ValueRanges &Values = Sample.Values;
    bool IsMet =
        P.isNonNegative([&](const LaunchValue &V) { return Values.at(V); });
    Guesses += Sample.IsGuess;
    GuessesMet += Sample.IsGuess && IsMet;
    if (!Sample.IsGuess && !IsMet)
      Now.Missed.set(Index);
  }
  return GuessesMet >= GuessedShares[unsigned(Needed)] * Guesses &&
         Now.Missed.count() <=
             (1 - RecordedShare) * (double(Samples.size()) - Guesses);
}

bool Assumptions::require(const Polynomial &P, Odds Needed) {
  // Each costs a launch about a nanosecond.
  constexpr size_t MaxConditions = 8;
  if (Now.implies(P))
    return true;
  if (!canPass(P) || Now.implies(-1 - P))
    return false;
  return attempt([&] {
    Now.add(P);
    return Now.Conditions.size() <= Given.Conditions.size() + MaxConditions &&
           vote(P, Needed);
  });
}

bool Assumptions::attempt(function_ref<bool()> Step) {
  if (Samples.empty())
    return Step();
  State Before = Now;
  if (Step())
    return true;
  Now = std::move(Before);
  return false;
}

LaunchFacts Assumptions::assumed() const {
  LaunchFacts Facts;
  for (const auto &[V, Range] : Now.Ranges)
    if (Range == Given.rangeOf(V))
      continue;
    else if (V.isArgument())
      Facts.narrow(V, Range);
    else
      (V.What == LaunchValue::Block ? Facts.Block : Facts.Grid)[V.Index] = {
          uint32_t(Range.Min), uint32_t(Range.Max)};

  // A later condition may have made an earlier one needless.
  State Others = Now;
  for (size_t I = Now.Conditions.size(); I-- > Given.Conditions.size();) {
    Others.Conditions.erase(Others.Conditions.begin() + ptrdiff_t(I));
    if (!Others.implies(Now.Conditions[I])) {
      Others.Conditions.push_back(Now.Conditions[I]);
      Facts.addCondition(Now.Conditions[I]);
    }
  }
  return Facts;
}
