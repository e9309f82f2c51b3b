//===- Fixes.h - Which bounds to write --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SCAN_FIXES_H
#define SUBARCH_LIB_SCAN_FIXES_H

#include "Edits.h"
#include "subarch/Project/Advice.h"

namespace subarch::scan {

/// A bound for all the kernels that share a declaration.
struct Fix {
  /// As indices into Project::kernels().
  std::vector<size_t> Kernels;
  std::vector<Edit> Edits;
  /// Why it is not written, or "".
  std::string Refusal;
  /// Set once a compiler has tried it.
  Advice Result;
};

/// One for each declaration that has something to gain.
std::vector<Fix> proposeFixes(const Project &P);

/// Reads what the trials have shown.
void judgeFix(const Project &P, Fix &F);

} // namespace subarch::scan

#endif // SUBARCH_LIB_SCAN_FIXES_H
