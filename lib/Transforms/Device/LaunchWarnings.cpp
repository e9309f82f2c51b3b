//===- LaunchWarnings.cpp - Launches that cannot be right -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LaunchWarnings.h"
#include "subarch/Analysis/Diagnostics.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace subarch;

void subarch::warnOfIllegalLaunches(Module &M, const KernelEntry &Entry,
                                    const Arch &A,
                                    const LaunchFacts &Declared) {
  forEachPlace(Entry, [&](ArrayRef<LaunchSite> Sites) {
    const SourcePlace &Place = Sites.front().Place;
    if (std::optional<LaunchFailure> Failure =
            findFailure(Sites, {A, Declared});
        Failure && !isSilenced(Place, Failure->Kind))
      warnAt(M, Place, Failure->message(Entry.Name));
  });
}

/// What \p Site has that \p Declared rules out, as two phrases; or nothing.
static std::optional<std::pair<std::string, std::string>>
findConflict(const LaunchSite &Site, const LaunchFacts &Declared) {
  auto Excludes = [&](LaunchFacts Part) {
    Part.intersect(Site.facts());
    return Part.isImpossible();
  };
  LaunchFacts Cluster;
  Cluster.Cluster = Declared.Cluster;
  std::string Grid = "grid " + formatShape(Site.Grid);
  if (Excludes({Shape(), Declared.Grid}))
    return {{Grid, "grid " + formatShape(Declared.Grid)}};
  if (Excludes({Declared.Block, Shape(), Declared.Threads}))
    return {{Site.facts().describeBlock(), Declared.describeBlock()}};
  if (Excludes(Cluster))
    return {{Grid, "cluster " + formatShape(exactShape(*Declared.Cluster))}};
  return std::nullopt;
}

bool subarch::warnOfBrokenFacts(Module &M, const KernelEntry &Entry,
                                const Arch &A, const LaunchFacts &Declared,
                                StringRef Where, bool IsDefined) {
  bool BreaksGrid = false;
  forEachPlace(Entry, [&](ArrayRef<LaunchSite> Sites) {
    bool HasWarned =
        findFailure(Sites, {A, IsDefined ? Declared : LaunchFacts()})
            .has_value();
    for (const LaunchSite &Site : Sites) {
      auto Conflict = findConflict(Site, Declared);
      if (!Conflict || Site.facts().isImpossible())
        continue;
      BreaksGrid |= StringRef(Conflict->second).starts_with("grid");
      if (!std::exchange(HasWarned, true))
        warnAt(M, Site.Place,
               formatv("this launch of '{0}' has {1}, but {2} declares {3}; "
                       "correct one of them",
                       sourceName(Entry.Name), Conflict->first, Where,
                       Conflict->second));
    }
  });
  return BreaksGrid;
}

ArgumentFacts subarch::fitArguments(const KernelEntry &Entry,
                                    const ArgumentFacts &Declared) {
  ArgumentFacts Fitted;
  for (const LaunchSite &Site : Entry.Launches)
    for (const auto &[Passed, Unused] : Site.Arguments.Arguments)
      for (const auto &[Place, Range] : Declared.Arguments)
        if (Place.What == Passed.What && Place.Index == Passed.Index &&
            Place.Offset == Passed.Offset)
          Fitted.narrowAsWritten(Passed, Range);
  return Fitted;
}

bool subarch::warnOfBrokenArguments(Module &M, const KernelEntry &Entry,
                                    const ArgumentFacts &Declared,
                                    StringRef Where) {
  bool Breaks = false;
  forEachPlace(Entry, [&](ArrayRef<LaunchSite> Sites) {
    for (const LaunchSite &Site : Sites)
      for (auto [Argument, Passed] : Site.Arguments.Arguments) {
        ValueRange Both = Declared.rangeOf(Argument);
        Both.intersect(Passed);
        if (!Both.isEmpty())
          continue;
        warnAt(M, Site.Place,
               formatv("this launch of '{0}' has argument {1}, but {2} "
                       "declares {3}; correct one of them",
                       sourceName(Entry.Name),
                       formatRanges({{Argument, Passed}}), Where,
                       formatRanges({{Argument, Declared.rangeOf(Argument)}})));
        Breaks = true;
        return;
      }
  });
  return Breaks;
}
