//===- Baseline.h - Findings that a project has accepted --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SCAN_BASELINE_H
#define SUBARCH_LIB_SCAN_BASELINE_H

#include "subarch/Decide/Findings.h"

namespace subarch::scan {

/// Says which finding this is without its line, so that it survives edits
/// elsewhere. Its file is named from \p Folder.
std::string fingerprintOf(const Finding &F, llvm::StringRef Folder);

llvm::Error writeBaseline(llvm::StringRef Path,
                          llvm::ArrayRef<Finding> Findings);

class Baseline {
public:
  static llvm::Expected<Baseline> read(llvm::StringRef Path);

  /// Takes out one finding for each line of the file, and returns how many.
  size_t hide(std::vector<Finding> &Findings);

private:
  std::string Folder;
  llvm::StringMap<unsigned> Counts;
};

} // namespace subarch::scan

#endif // SUBARCH_LIB_SCAN_BASELINE_H
