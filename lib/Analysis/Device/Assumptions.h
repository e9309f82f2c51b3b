//===- Assumptions.h - What a kernel may take for granted -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_ANALYSIS_DEVICE_ASSUMPTIONS_H
#define SUBARCH_LIB_ANALYSIS_DEVICE_ASSUMPTIONS_H

#include "subarch/Facts/LaunchFacts.h"
#include "llvm/ADT/BitVector.h"

namespace subarch {

/// How many made-up launches must meet a condition. Their inputs range from 0
/// to huge, so a real program is more likely to than they are.
enum class Odds {
  /// For what the kernel itself tests.
  Always,
  /// For a sign, or a count that is not zero.
  Mostly,
  /// For a size that does not overflow.
  Sometimes,
};

/// Answers whether a condition holds of a kernel's launches. It does if the
/// kernel's facts imply it. It is also made to hold if the samples meet it, by
/// becoming a part of the guard; so only a copy may have samples.
class Assumptions {
public:
  Assumptions(const LaunchFacts &Facts, llvm::ArrayRef<LaunchSample> Samples);

  /// \p V, or the constant that the facts make it.
  Polynomial valueOf(const LaunchValue &V) const;
  /// Whether the host can compute \p P for the copy.
  bool canPass(const Polynomial &P) const;
  /// Whether \p P is at least 0 from now on.
  bool require(const Polynomial &P, Odds Needed);
  /// Runs \p Step, and takes back what it assumed if it fails.
  bool attempt(llvm::function_ref<bool()> Step);

  /// What the guard must test besides the facts.
  LaunchFacts assumed() const;

private:
  struct State {
    ValueRanges Ranges;
    /// Those that no range expresses.
    std::vector<Polynomial> Conditions;
    /// The recorded samples that miss something assumed.
    llvm::BitVector Missed;

    ValueRange rangeOf(const LaunchValue &V) const;
    bool implies(const Polynomial &P) const;
    void add(const Polynomial &P);
  };

  bool vote(const Polynomial &P, Odds Needed);

  llvm::ArrayRef<LaunchSample> Samples;
  State Given, Now;
};

} // namespace subarch

#endif // SUBARCH_LIB_ANALYSIS_DEVICE_ASSUMPTIONS_H
