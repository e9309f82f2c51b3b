//===- Scan.h - Checks a project's launches ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// docs/user/scan.md describes it.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_SCAN_SCAN_H
#define SUBARCH_SCAN_SCAN_H

#include "subarch/Arch/Installation.h"
#include "subarch/Arch/Target.h"

namespace subarch::scan {

struct Options {
  /// A compilation database, or its folder.
  std::string Database;
  /// Each is a file, a folder or a regular expression.
  std::vector<std::string> Filters;
  std::vector<std::string> Excluded;
  TargetList Devices;
  unsigned Jobs = 1;
  /// "text", "json" or "sarif".
  std::string Format;
  /// Files to write, or "".
  std::string Report;
  std::string Facts;
  std::string NewBaseline;
  /// The file of findings to hide, or "".
  std::string Baseline;
  bool FailsOnRisks = false;
  bool WantsZeroGrids = false;
  bool Fixes = false;
  /// Whether fixes are printed, and not made.
  bool PrintsDiff = false;

  bool triesBounds() const { return Fixes || !Report.empty(); }
  bool needsAllLaunches() const { return triesBounds() || !Facts.empty(); }
};

enum class Verdict { Clean, WillFail, Incomplete };

/// Prints the findings to \p OS, and all else to standard error.
llvm::Expected<Verdict> run(const Options &Asked, const Installation &Tree,
                            llvm::raw_ostream &OS);

} // namespace subarch::scan

#endif // SUBARCH_SCAN_SCAN_H
