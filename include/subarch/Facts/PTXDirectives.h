//===- PTXDirectives.h - What PTX says of a kernel --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_FACTS_PTXDIRECTIVES_H
#define SUBARCH_FACTS_PTXDIRECTIVES_H

#include "subarch/Facts/LaunchFacts.h"

namespace subarch {

/// A kernel's directives. Numbers that are not stated are 0.
struct PTXDirectives {
  enum Kind {
    MaxThreads,
    Block,
    Cluster,
    MaxClusterRank,
    MinBlocks,
    MaxRegisters,
    Count
  };
  std::array<Dim3, Count> Values = {};

  /// The threads that they allow, or 0 if they do not say.
  uint32_t threads() const;
  /// What they declare, with no origin.
  LaunchFacts facts() const;
};

/// Sizes of which at least one is stated; the others are 1.
std::optional<Dim3> statedSizes(Dim3 Sizes);

} // namespace subarch

#endif // SUBARCH_FACTS_PTXDIRECTIVES_H
