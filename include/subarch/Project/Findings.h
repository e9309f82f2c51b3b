//===- Findings.h - A project's failing launches ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_PROJECT_FINDINGS_H
#define SUBARCH_PROJECT_FINDINGS_H

#include "subarch/Arch/Target.h"
#include "subarch/Facts/LaunchFailure.h"
#include "subarch/Project/Project.h"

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

/// In the order of their places, and without those that a comment silences.
/// Each source that has kernels must have an image for each of \p Devices.
std::vector<Finding> findFailingLaunches(const Project &P,
                                         const TargetList &Devices = {});

/// The targets of \p Source, with the images that it has of each.
TargetList imagesOf(const SourceRecord &Source);

/// "FILE:LINE:COLUMN: KIND: TEXT", in colour on a terminal.
void printDiagnostic(llvm::raw_ostream &OS, const SourcePlace &Place,
                     llvm::StringRef Kind, const llvm::Twine &Text);

/// The file, line and column as members of an object.
llvm::json::Object asJSON(const SourcePlace &Place);
llvm::json::Value asJSON(const Finding &F);

} // namespace subarch

#endif // SUBARCH_PROJECT_FINDINGS_H
