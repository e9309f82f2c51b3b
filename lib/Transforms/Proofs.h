//===- Proofs.h - The device's side of a proof ------------------*- C++ -*-===//

#ifndef SUBARCH_LIB_TRANSFORMS_PROOFS_H
#define SUBARCH_LIB_TRANSFORMS_PROOFS_H

#include "KernelFacts.h"
#include "subarch/Facts/FactsFile.h"

namespace subarch {

/// Warns of each place whose launches can never succeed on \p A. \p Declared
/// is what the kernel itself allows.
void warnOfIllegalLaunches(llvm::Module &M, const KernelEntry &Entry,
                           const Arch &A, const LaunchFacts &Declared);

/// Whether \p Kernel may use a variable whose value outlives a launch.
bool usesDeviceState(const llvm::Function &Kernel);

/// Checks the host's proofs against what only device IR shows.
class ProofChecker {
public:
  explicit ProofChecker(const llvm::Module &M);

  /// The join of the legal launches of \p Entry, or else what stands in the way
  /// and how to fix that.
  llvm::Expected<LaunchFacts> check(const KernelEntry &Entry,
                                    const KernelFacts &Kernel) const;

  /// The dynamic shared memory that a kernel can have without a setting.
  uint32_t defaultSharedLimit(const KernelFacts &Kernel) const;

private:
  const llvm::Function *GraphEdit;
  /// Bytes of all __shared__ variables in the module.
  uint64_t AllStaticShared = 0;
};

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_PROOFS_H
