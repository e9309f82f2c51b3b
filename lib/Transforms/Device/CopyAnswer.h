//===- CopyAnswer.h - The copies that a job has answered with ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_COPYANSWER_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_COPYANSWER_H

#include "subarch/Exchange/Exchange.h"
#include "llvm/IR/Module.h"

namespace subarch {

/// The annotate pass writes a device job's answer. Later passes learn more of
/// each copy, and revise that answer through this.
class CopyAnswer {
public:
  /// Reads the answer if \p M has any copy.
  CopyAnswer(llvm::Module &M, const Request &Job);

  /// Null unless \p F is a copy.
  KernelSummary *summaryOf(const llvm::Function &F) const {
    return Copies.lookup(F.getName());
  }
  /// Adds \p Assumed to the guard and to the facts of \p Copy.
  void assume(llvm::Function &Copy, const LaunchFacts &Assumed);
  void write();

  JobAnswer Answer;

private:
  llvm::Module &M;
  std::string Path;
  llvm::StringMap<KernelSummary *> Copies;
};

/// The facts of \p F within its processor's limits, if it is optimized code of
/// which more is known than those limits and its attributes.
std::optional<LaunchFacts> factsToUse(const llvm::Function &F, Vendor V);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_COPYANSWER_H
