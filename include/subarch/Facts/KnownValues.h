//===- KnownValues.h - What facts let a kernel fold -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_FACTS_KNOWNVALUES_H
#define SUBARCH_FACTS_KNOWNVALUES_H

#include "subarch/Facts/LaunchValue.h"
#include "subarch/Facts/Sizes.h"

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

/// Each kind of fact fills in its part, and the fold pass applies it all.
struct KnownValues {
  /// The least and greatest value of each quantity along each axis.
  std::array<std::array<std::optional<Interval>, 3>,
             unsigned(Quantity::Last) + 1>
      Reads;
  /// All that is known of the arguments.
  ValueRanges Arguments;

  std::optional<Interval> &operator[](LaunchRead Read) {
    return Reads[unsigned(Read.What)][Read.Axis];
  }
};

} // namespace subarch

#endif // SUBARCH_FACTS_KNOWNVALUES_H
