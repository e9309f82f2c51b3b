//===- Compare.h - Is one build worse than another? -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_DECIDE_COMPARE_H
#define SUBARCH_DECIDE_COMPARE_H

#include "subarch/Model/SourceRecord.h"

namespace subarch {

/// What a comparison must weigh.
struct Stakes {
  struct Launch {
    Interval Threads;
    /// Bytes of dynamic shared memory.
    uint32_t Shared = 0;
  };
  std::vector<Launch> Launches;
  /// Whether resident blocks may be lost: freely, to save a spill, or not at
  /// all.
  enum { Free, Traded, Fixed } Residency = Free;
  /// How long the new code may be, as a percentage of the old; or 0.
  uint32_t MaxPercent = 0;
};

/// How one build of a kernel compares with another, at the kernel's launches.
struct Gain {
  /// From the least to the most worth having.
  enum Type { None, Bound, Possible, Occupancy, Spills, Cure } Kind = None;
  /// Orders gains of one kind.
  unsigned Amount = 0;
  std::string Text;
  /// How the new build is worse, with nothing to make up for it.
  Obstacle::Type Harm = Obstacle::None;

  bool operator<(const Gain &O) const {
    return std::tie(Kind, Amount) < std::tie(O.Kind, O.Amount);
  }
};

Gain compareBuilds(llvm::StringRef Target, const Resources &Old,
                   const Resources &New, const Stakes &At);

/// The same code with no registers and no spills, which no build can beat.
inline Resources idealOf(Resources R) {
  R.Registers = R.ScalarRegisters = R.SpillBytes = 0;
  return R;
}

} // namespace subarch

#endif // SUBARCH_DECIDE_COMPARE_H
