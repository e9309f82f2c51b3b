//===- BrokenFacts.cpp - Launches that break what is declared -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Decide/Decide.h"
#include "subarch/Facts/LaunchFailure.h"
#include "subarch/Facts/SourceNames.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace subarch;

/// What a launch has, and what is declared in its place.
using Conflict = std::optional<std::pair<std::string, std::string>>;

static bool excludes(LaunchFacts Part, const LaunchSite &Site) {
  Part.intersect(Site.facts());
  return Part.isImpossible() && !Site.facts().isImpossible();
}

static Conflict ofSizes(const LaunchSite &Site, const LaunchFacts &Declared) {
  LaunchFacts Cluster;
  Cluster.Cluster = Declared.Cluster;
  std::string Grid = "grid " + formatShape(Site.Grid);
  if (excludes({Shape(), Declared.Grid}, Site))
    return {{Grid, "grid " + formatShape(Declared.Grid)}};
  if (excludes({Declared.Block, Shape(), Declared.Threads}, Site))
    return {{Site.facts().describeBlock(), Declared.describeBlock()}};
  if (excludes(Cluster, Site))
    return {{Grid, "cluster " + formatShape(exactShape(*Declared.Cluster))}};
  return std::nullopt;
}

static Conflict ofArguments(const LaunchSite &Site,
                            const LaunchFacts &Declared) {
  for (const auto &[V, Passed] : Site.Arguments.Arguments)
    for (const auto &[Place, Written] : Declared.Arguments) {
      if (Place.What != V.What || Place.Index != V.Index ||
          Place.Offset != V.Offset)
        continue;
      // A facts file gives no widths.
      ArgumentFacts Fitted;
      Fitted.narrowAsWritten(V, Written);
      ValueRange Both = Fitted.rangeOf(V);
      Both.intersect(Passed);
      if (Both.isEmpty())
        return {{"argument " + formatRanges({{V, Passed}}),
                 formatRanges(Fitted.Arguments)}};
    }
  return std::nullopt;
}

void subarch::checkLaunches(const KernelEntry &Entry, const Arch &A,
                            LaunchFacts &Declared, StringRef Where,
                            std::vector<Warning> &Warnings) {
  bool BreaksGrid = false, BreaksArguments = false;
  forEachPlace(Entry, [&](ArrayRef<LaunchSite> Sites) {
    Conflict Size, Argument;
    for (const LaunchSite &Site : Sites) {
      BreaksGrid |= excludes({Shape(), Declared.Grid}, Site);
      Size = Size ? Size : ofSizes(Site, Declared);
      Argument = Argument ? Argument : ofArguments(Site, Declared);
    }
    BreaksArguments |= Argument.has_value();
    // That is a finding, where the file knows the kernel's bound.
    if (findFailure(Sites, {A, Entry.IsDefined ? Declared : LaunchFacts()}))
      Size.reset();
    for (const Conflict &C : {Size, Argument})
      if (C)
        Warnings.push_back(
            {Sites.front().Place,
             formatv("this launch of '{0}' has {1}, but {2} declares {3}; "
                     "correct one of them",
                     sourceName(Entry.Name), C->first, Where, C->second)});
  });
  if (BreaksGrid)
    Declared.Grid = Shape();
  if (BreaksArguments)
    Declared.forgetArguments();
}
