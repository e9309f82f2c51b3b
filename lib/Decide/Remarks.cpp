//===- Remarks.cpp - A plan in words --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Planning.h"
#include "subarch/Facts/SourceNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace subarch;

static Remark start(const KernelPlan &K, StringRef Name, bool IsMissed) {
  return {IsMissed,
          Name,
          K.symbol(),
          K.Place,
          {{"String", "kernel '"},
           {"Kernel", sourceName(K.Name)},
           {"String", "' on "},
           {"Target", K.Processor}}};
}

static void add(Remark &R, StringRef Text, StringRef Key, StringRef Value) {
  R.Parts.emplace_back("String", Text);
  R.Parts.emplace_back(Key, Value);
}

static void addValues(Remark &R, const LaunchFacts &Facts) {
  if (!Facts.Arguments.empty())
    add(R, ", arguments ", "Arguments", formatRanges(Facts.Arguments));
  if (!Facts.Conditions.empty())
    add(R, ", with ", "Conditions", Facts.ConditionFacts::describe());
}

static Remark onBound(const KernelPlan &K) {
  Remark R = start(K, "Bound", false);
  bool IsExact = asExact(K.Facts.Block).has_value();
  if (!IsExact)
    add(R, ": ", "Threads", K.Facts.describeBlock());
  add(R, IsExact ? ": block " : ", block ", "Block",
      formatShape(K.Facts.Block));
  add(R, ", grid ", "Grid", formatShape(K.Facts.Grid));
  add(R, "; from ", "Origin", formatOrigins(K.Facts.Origins));
  std::string Last;
  for (const SourcePlace &Place : K.Launches)
    if (Place.Line && Place.str() != Last) {
      add(R, Last.empty() ? " at " : ", ", "Launch", Place.str());
      Last = Place.str();
    }
  addValues(R, K.Facts);
  return R;
}

std::string subarch::describeGain(const Cost &New, const Cost &Old) {
  if (!Old.Accesses || !New.Work)
    return "";
  auto Percent = [&](uint64_t Is, uint64_t Was) {
    return divideNearest(100 * Is, Was * New.Elements);
  };
  return formatv("; by its IR it has {0} bytes in flight against {1}, and for "
                 "each element {2}% of the accesses and {3}% of the work",
                 New.InFlight, Old.InFlight,
                 Percent(New.Accesses, Old.Accesses),
                 Percent(New.Work, Old.Work));
}

static Remark onCopy(const KernelPlan &K, const CopyPlan &C) {
  Remark R = start(K, C.Cause ? "NoCopy" : "Copy", bool(C.Cause));
  LaunchFacts Guard = C.Guard;
  std::vector<std::string> Divisors;
  if (!C.Cause) {
    add(R, ": copy '", "Copy", sourceName(C.Name));
    Guard.intersect(C.Built->Assumed);
    for (const Divisor &D : C.Built->Divisors)
      Divisors.push_back(D.Value.str());
    Divisors.erase(llvm::unique(Divisors), Divisors.end());
  }
  add(R,
      !C.Cause   ? "' for block "
      : C.Merges ? ": no merged copy for block "
                 : ": no copy for block ",
      "Block", formatShape(Guard.Block));
  add(R, ", grid ", "Grid", formatShape(Guard.Grid));
  addValues(R, Guard);
  if (!Divisors.empty())
    add(R, ", dividing by ", "Divisors", join(Divisors, " and "));
  if (!C.Cause && C.Merges) {
    const MergedThreads &Merged = C.Built->Merged;
    add(R, ", merging threads by ", "Merged", utostr(Merged.Count));
    for (const Polynomial &P : Merged.Multiples)
      add(R, &P == Merged.Multiples.data() ? " if that divides " : " and ",
          "Multiple", P.str());
  }
  if (!C.Cause && C.Built->BatchedLoops)
    add(R, ", batched loops ", "Batched", utostr(C.Built->BatchedLoops));
  add(R, C.Cause ? ": " : "; from ", "Reason",
      C.Cause ? C.Cause.cause() : C.Reason);
  if (std::string Gain = C.Cause ? "" : describeGain(C.Built->Code, K.Code);
      !Gain.empty())
    R.Parts.emplace_back("String", Gain);
  return R;
}

std::vector<Remark> subarch::remarksOn(const KernelPlan &K) {
  std::vector<Remark> All;
  if (K.Facts.Origins != FromTable)
    All.push_back(onBound(K));
  if (K.Cause && !asExact(K.Facts.Block)) {
    add(All.emplace_back(start(K, "NotProved", true)),
        ": no bound proved: ", "Obstacle",
        K.Cause.str(K.Known.hasDeclaredBound()));
    All.back().Kind = K.Cause.name();
  }
  for (const CopyPlan &C : K.Copies)
    // Nearly any kernel is tried for merging, which is no news.
    if (C.Merges ? C.Built && C.Built->Merged.Count > 1 : C.Cause || C.Built)
      All.push_back(onCopy(K, C));
  return All;
}
