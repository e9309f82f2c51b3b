//===- ProofPlanner.h - Takes up the host's findings ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_PROOFPLANNER_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_PROOFPLANNER_H

#include "KernelFacts.h"
#include "Transforms/SecondIdentity.h"
#include "subarch/Exchange/Exchange.h"

namespace subarch {

/// Decides, for each kernel of a device module, whether the host's proof holds
/// and which of its proposed copies to make. It changes no IR.
class ProofPlanner {
public:
  ProofPlanner(llvm::Module &M, const Request &Job);

  /// Adds to \p Facts what \p FromHost proves, and plans the kernel's copies.
  void plan(KernelFacts &Facts, llvm::ArrayRef<const KernelEntry *> FromHost);

  /// Each kernel, followed by the copies that it is to get.
  JobAnswer Decided;

private:
  Obstacle forgone(llvm::StringRef Name) const;
  IdentityEvidence evidenceOf(const KernelFacts &Facts);
  Obstacle tryProof(KernelFacts &Facts, const KernelEntry &Entry,
                    KernelSummary &Summary);
  void planCopies(const KernelFacts &Facts, const KernelEntry &Entry,
                  bool NeedsResidency);

  const Request &Job;
  DeviceEffects Code;
  const llvm::Function *GraphEdit;
};

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_PROOFPLANNER_H
