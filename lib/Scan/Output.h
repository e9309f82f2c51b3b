//===- Output.h - Findings as text, JSON or SARIF ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SCAN_OUTPUT_H
#define SUBARCH_LIB_SCAN_OUTPUT_H

#include "Fixes.h"
#include "subarch/Scan/Scan.h"

namespace subarch::scan {

struct Results {
  const Options &Asked;
  const Project &Whole;
  llvm::ArrayRef<Finding> Findings;
  /// Those that are refused too.
  llvm::ArrayRef<Fix> Fixes;

  /// How many findings a baseline has taken out.
  size_t Hidden = 0;

  llvm::json::Value asSARIF() const;
  void print(llvm::raw_ostream &OS) const;
  /// Names the sources that were not read, and counts everything.
  void printSummary(llvm::raw_ostream &OS) const;
};

/// Whether \p F is for the kernel that \p Found launches.
bool concerns(const Project &P, const Fix &F, const Finding &Found);

} // namespace subarch::scan

#endif // SUBARCH_LIB_SCAN_OUTPUT_H
