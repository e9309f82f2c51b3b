//===- KnownValues.h - What facts let a kernel fold -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_FACTS_KNOWNVALUES_H
#define SUBARCH_FACTS_KNOWNVALUES_H

#include "subarch/Facts/LaunchValue.h"
#include "subarch/Facts/Sizes.h"
#include <vector>

namespace subarch {

enum class Quantity {
  ThreadID,
  BlockID,
  /// The size that the launch asked for.
  BlockSize,
  /// The size of this block, which is smaller in a partial one.
  LocalSize,
  /// In blocks, a partial one included.
  GridSize,
  /// The number of whole blocks.
  WholeBlocks,
  /// The size of the partial block, or 0.
  Remainder,
  /// Whether this block is a whole one.
  IsWholeBlock,
  /// The grid in threads.
  WorkItems,
  WarpSize,
  LaneID,
  ClusterSize,
  BlockIDInCluster,
  Last = BlockIDInCluster,
};

struct LaunchRead {
  Quantity What;
  unsigned Axis = 0;

  bool operator==(const LaunchRead &Other) const {
    return What == Other.What && Axis == Other.Axis;
  }
};

/// The value of one of a kernel's integer parameters.
struct ArgumentValue {
  unsigned Index = 0;
  /// The width in memory.
  unsigned Bits = 0;
  /// Sign-extended.
  int64_t Value = 0;

  auto key() const { return std::tie(Index, Bits, Value); }
  bool operator==(const ArgumentValue &O) const { return key() == O.key(); }
  bool operator<(const ArgumentValue &O) const { return key() < O.key(); }
};

/// Each kind of fact fills in its part, and the fold pass applies it all.
struct KnownValues {
  /// The least and greatest value of each quantity along each axis.
  std::array<std::array<std::optional<Interval>, 3>,
             unsigned(Quantity::Last) + 1>
      Reads;
  /// All that is known of the arguments.
  ValueRanges Arguments;
  /// The constants among them, as ArgumentFacts::Arguments has them.
  std::vector<ArgumentValue> Parameters;

  std::optional<Interval> &operator[](LaunchRead Read) {
    return Reads[unsigned(Read.What)][Read.Axis];
  }
};

} // namespace subarch

#endif // SUBARCH_FACTS_KNOWNVALUES_H
