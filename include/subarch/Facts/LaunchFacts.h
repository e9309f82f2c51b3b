//===- LaunchFacts.h - What holds of every launch ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_FACTS_LAUNCHFACTS_H
#define SUBARCH_FACTS_LAUNCHFACTS_H

#include "subarch/Facts/FactKinds.h"

namespace subarch {

/// The sources of facts, as bits of LaunchFacts::Origins.
enum Origin : unsigned {
  FromTable = 1 << 0,
  FromSource = 1 << 1,
  FromOption = 1 << 2,
  FromFile = 1 << 3,
  FromLaunches = 1 << 4,
  FromGuard = 1 << 5,
};

/// "table,source".
std::string formatOrigins(unsigned Origins);
unsigned parseOrigins(llvm::StringRef Text);

template <typename... Kinds> struct FactSet : Kinds... {
  /// Calls \p Visit once for each kind, with that part of each of \p Sets.
  template <typename Function, typename... Set>
  static void forEachKind(Function Visit, Set &...Sets) {
    (visit<Kinds>(Visit, Sets...), ...);
  }

private:
  template <typename Kind, typename Function, typename... Set>
  static void visit(Function &Visit, Set &...Sets) {
    Visit(static_cast<std::conditional_t<std::is_const_v<Set>, const Kind, Kind>
                          &>(Sets)...);
  }
};

/// What holds of every launch of a kernel, or of every launch during which a
/// device function runs. The default value says nothing.
struct LaunchFacts : FactSet<SizeFacts, ClusterFacts, ResidencyFacts,
                             ArgumentFacts, ConditionFacts> {
  unsigned Origins = 0;

  LaunchFacts() = default;
  LaunchFacts(Shape Block, Shape Grid = {}, Interval Threads = {},
              bool Uniform = false) {
    static_cast<SizeFacts &>(*this) = {Block, Grid, Threads, Uniform};
  }
  /// Whether the compiler could not have known all of them.
  bool isBeyondSource() const { return Origins & ~(FromTable | FromSource); }

  /// Whether more than the table limits the threads.
  bool hasDeclaredBound() const;

  /// The limits that hold of any launch on \p A.
  static LaunchFacts forArch(const Arch &A);

  /// Adds what \p Other says of the same launches.
  void intersect(const LaunchFacts &Other);
  /// Keeps what also holds of the launches that \p Other describes.
  void join(const LaunchFacts &Other);
  /// Adds the limits of \p A, and what follows from them.
  void limitTo(const Arch &A);
  /// Drops what speaks of the kernel's own parameters.
  void forgetArguments();
  /// \p WarpSize is 0 if it is not settled yet.
  KnownValues fold(unsigned WarpSize = 0) const;

  FactText toText() const;
  static LaunchFacts fromText(const FactText &Text);
  std::string describe() const;

  /// Whether no launch fits. Axes are checked against the thread count by
  /// intersect() and limitTo().
  bool isImpossible() const;

  /// Whether both say the same, wherever it came from.
  bool saysSame(const LaunchFacts &Other) const;
  bool operator==(const LaunchFacts &Other) const {
    return Origins == Other.Origins && saysSame(Other);
  }
};

/// Names the limit of \p A that no launch within \p Facts can meet, or returns
/// "" if there is a legal launch.
std::string findBrokenLimit(const LaunchFacts &Facts, const Arch &A);

} // namespace subarch

#endif // SUBARCH_FACTS_LAUNCHFACTS_H
