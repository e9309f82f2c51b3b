//===- Advice.h - What is worth doing ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_PROJECT_ADVICE_H
#define SUBARCH_PROJECT_ADVICE_H

#include "subarch/Project/Findings.h"

namespace subarch {

/// The block at which occupancy is given where no launch shows one.
inline constexpr unsigned UsualThreads = 256;

/// How one build of a kernel compares with another, at the kernel's launches.
struct Gain {
  /// From the least to the most worth having.
  enum Type { None, Bound, Possible, Occupancy, Spills, Cure } Kind = None;
  /// Orders gains of one kind.
  unsigned Amount = 0;
  std::string Text;
  /// Whether the new build is worse, with nothing to make up for it.
  bool Harms = false;

  bool operator<(const Gain &O) const {
    return std::tie(Kind, Amount) < std::tie(O.Kind, O.Amount);
  }
};

Gain compareBuilds(const ProjectKernel &K, const KernelBuild &Build,
                   const Resources &Old, const Resources &New);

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

#endif // SUBARCH_PROJECT_ADVICE_H
