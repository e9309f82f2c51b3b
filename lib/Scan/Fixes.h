//===- Fixes.h - Which bounds to write --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SCAN_FIXES_H
#define SUBARCH_LIB_SCAN_FIXES_H

#include "Edits.h"
#include "subarch/Decide/Advice.h"

namespace subarch::scan {

/// A bound for all the kernels that share a declaration.
struct Fix {
  /// As indices into Project::kernels().
  std::vector<size_t> Kernels;
  std::vector<Edit> Edits;
  /// Why it is not written, or "".
  std::string Refusal;
  /// Whether this build alone would have allowed it, so that the user is told.
  bool IsWithheld = false;
  /// Set once a compiler has tried it.
  Advice Result;

  /// Refuses it, unless \p Cause is "" or it is refused already.
  void withhold(const std::string &Cause) {
    IsWithheld |= Refusal.empty() && !Cause.empty();
    Refusal = Refusal.empty() ? Cause : Refusal;
  }
};

/// One for each declaration that has something to gain.
std::vector<Fix> proposeFixes(const Project &P);

/// Reads what the trials have shown.
void judgeFix(const Project &P, Fix &F);

} // namespace subarch::scan

#endif // SUBARCH_LIB_SCAN_FIXES_H
