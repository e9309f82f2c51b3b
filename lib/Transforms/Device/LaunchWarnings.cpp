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

std::string subarch::whyImpossible(const LaunchSite &Site, const Arch &A,
                                   const LaunchFacts &Declared) {
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (!Site.Block[Axis].Min || !Site.Grid[Axis].Min)
      return formatv("{0} {1} is zero", Site.Block[Axis].Min ? "grid" : "block",
                     "xyz"[Axis]);
  LaunchFacts Facts = Site.facts();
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

/// One line may be reached with several sizes, of which one may be legal.
static void forEachPlace(const KernelEntry &Entry,
                         function_ref<void(ArrayRef<LaunchSite>)> Visit) {
  for (ArrayRef<LaunchSite> Rest = Entry.Launches; !Rest.empty();) {
    ArrayRef<LaunchSite> Same = Rest.take_while([&](const LaunchSite &Site) {
      return Site.Place == Rest.front().Place;
    });
    Rest = Rest.drop_front(Same.size());
    if (none_of(Same, std::mem_fn(&LaunchSite::MayBeOfAnother)))
      Visit(Same);
  }
}

static bool areIllegal(ArrayRef<LaunchSite> Sites, const Arch &A,
                       const LaunchFacts &Declared) {
  return all_of(Sites, [&](const LaunchSite &Site) {
    return !whyIllegal(Site, A, Declared).empty();
  });
}

void subarch::warnOfIllegalLaunches(Module &M, const KernelEntry &Entry,
                                    const Arch &A,
                                    const LaunchFacts &Declared) {
  forEachPlace(Entry, [&](ArrayRef<LaunchSite> Sites) {
    if (areIllegal(Sites, A, Declared))
      warnAt(
          M, Sites.front().Place,
          "this launch of '" + sourceName(Entry.Name) +
              "' can never succeed: " + whyIllegal(Sites.front(), A, Declared));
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
                                StringRef Where) {
  bool BreaksGrid = false;
  forEachPlace(Entry, [&](ArrayRef<LaunchSite> Sites) {
    bool HasWarned = areIllegal(Sites, A, Declared);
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

bool subarch::warnOfBrokenArguments(Module &M, const KernelEntry &Entry,
                                    const ArgumentFacts &Declared,
                                    StringRef Where) {
  bool Breaks = false;
  forEachPlace(Entry, [&](ArrayRef<LaunchSite> Sites) {
    for (const LaunchSite &Site : Sites)
      for (auto [Argument, Passed] : Site.Arguments.argumentRanges()) {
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
