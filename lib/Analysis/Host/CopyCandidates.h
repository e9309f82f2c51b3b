//===- CopyCandidates.h - Chooses the copies of a kernel --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Nothing here can be wrong, only slow: a copy runs behind a guard.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_ANALYSIS_HOST_COPYCANDIDATES_H
#define SUBARCH_LIB_ANALYSIS_HOST_COPYCANDIDATES_H

#include "LaunchArguments.h"
#include "subarch/Analysis/Host/Stub.h"

namespace subarch {

/// A launch that a copy could serve.
struct LaunchHint {
  LaunchSite Site;
  LaunchOperands Operands;
  /// Only those of <<<>>> are read.
  bool KnowsArguments = false;
  /// Whether the block is a default or a limit, and the launch may have others.
  bool IsGuess = false;

  bool suggestsBlock() const {
    return volume(corner(Site.Block, &Interval::Max)) != Interval::Unbounded;
  }
};

/// Both return the most valuable first, and leave the names empty.
/// \p SeesAll says that the kernel has no launches but these.
std::vector<KernelCopy> copiesForHints(llvm::ArrayRef<LaunchHint> Hints,
                                       bool SeesAll);
std::vector<KernelCopy>
copiesForProfile(const std::map<Dim3, BlockProfile> &Blocks,
                 const StubBody &Stub, llvm::ArrayRef<LaunchHint> Hints);

} // namespace subarch

#endif // SUBARCH_LIB_ANALYSIS_HOST_COPYCANDIDATES_H
