//===- Proofs.h - The device's side of a proof ------------------*- C++ -*-===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_PROOFS_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_PROOFS_H

#include "KernelFacts.h"
#include "subarch/Facts/FactsFile.h"

namespace subarch {

/// Checks the host's proofs against what only device IR shows.
class ProofChecker {
public:
  explicit ProofChecker(const llvm::Module &M);

  /// The join of the legal launches of \p Entry, or else what stands in the way
  /// and how to fix that.
  llvm::Expected<LaunchFacts> check(const KernelEntry &Entry,
                                    const KernelFacts &Kernel) const;

private:
  const llvm::Function *GraphEdit;
};

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_PROOFS_H
