//===- Findings.h - A project's failing launches ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_DECIDE_FINDINGS_H
#define SUBARCH_DECIDE_FINDINGS_H

#include "subarch/Arch/Target.h"
#include "subarch/Decide/Project.h"
#include "subarch/Facts/LaunchFailure.h"

namespace subarch {

struct Finding {
  SourcePlace Place;
  std::string Symbol;
  std::string Target;
  LaunchFailure Failure;
  /// The source whose command has the launch.
  std::string Source;
  bool IsFixed = false;
  /// Where the size is set, if that is known.
  SourcePlace SetAt;
  /// The largest input that works, by which risks are ranked.
  int64_t Threshold = 0;
  /// Of the grid, if that is what fails.
  unsigned Axis = 0;

  bool willFail() const { return !IsFixed && !Failure.isRisk(); }
};

/// Says whether a comment in the source covers a check, as isSilenced() does.
using Silencer =
    llvm::function_ref<bool(const SourcePlace &, LaunchFailure::Type)>;

/// In the order of their places, and without those that a comment silences.
/// Each source that has kernels must have an image for each of \p Devices.
std::vector<Finding> findFailingLaunches(const Project &P, Silencer IsSilenced,
                                         const TargetList &Devices = {});

/// The launches that fail for some of their sizes, without those in \p Sure.
/// First come those whose code chooses such a size, and then the risks, from
/// the smallest input that fails.
std::vector<Finding> findFailingSizes(const Project &P,
                                      llvm::ArrayRef<Finding> Sure,
                                      Silencer IsSilenced,
                                      const TargetList &Devices,
                                      bool WantsZeroGrids);

/// Those of \p Devices that \p Source has an image for, or else its own.
TargetList targetsToJudge(const SourceRecord &Source,
                          const TargetList &Devices);
KernelLimits limitsOf(const ProjectKernel &K, const Target &T);

/// The targets of \p Source, with the images that it has of each.
TargetList imagesOf(const SourceRecord &Source);

} // namespace subarch

#endif // SUBARCH_DECIDE_FINDINGS_H
