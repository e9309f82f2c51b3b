//===- Advice.h - What is worth doing ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_DECIDE_ADVICE_H
#define SUBARCH_DECIDE_ADVICE_H

#include "subarch/Decide/Compare.h"
#include "subarch/Decide/Findings.h"

namespace subarch {

/// The block at which occupancy is given where no launch shows one.
inline constexpr unsigned UsualThreads = 256;

/// What depends on the build of \p K, were its source changed.
Stakes stakesOf(const ProjectKernel &K);

struct Advice {
  SourcePlace Place;
  std::string Symbol;
  std::string Action;
  Gain Result;
};

/// The ten best. \p Tried has the bounds that were
/// compiled.
std::vector<Advice> advise(const Project &P, llvm::ArrayRef<Finding> Findings,
                           llvm::ArrayRef<Advice> Tried);

/// Why Subarch gives a build no bound from its launches, or None.
Obstacle missOf(const KernelBuild &Build);

} // namespace subarch

#endif // SUBARCH_DECIDE_ADVICE_H
