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
};

/// Says whether a comment in the source covers a check, as isSilenced() does.
using Silencer =
    llvm::function_ref<bool(const SourcePlace &, LaunchFailure::Type)>;

/// In the order of their places, and without those that a comment silences.
/// Each source that has kernels must have an image for each of \p Devices.
std::vector<Finding> findFailingLaunches(const Project &P, Silencer IsSilenced,
                                         const TargetList &Devices = {});

/// The targets of \p Source, with the images that it has of each.
TargetList imagesOf(const SourceRecord &Source);

} // namespace subarch

#endif // SUBARCH_DECIDE_FINDINGS_H
