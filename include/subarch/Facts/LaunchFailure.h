//===- LaunchFailure.h - Launches that can never succeed --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The passes, the driver and the scan of a project all ask here, each with as
// much as it knows of the kernel.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_FACTS_LAUNCHFAILURE_H
#define SUBARCH_FACTS_LAUNCHFAILURE_H

#include "subarch/Arch/Occupancy.h"
#include "subarch/Facts/FactsFile.h"

namespace subarch {

struct LaunchFailure {
  enum Type {
    Size,
    Bound,
    Registers,
    SharedMemory,
    NoImage,
    InputSize,
    Swapped,
    ZeroGrid,
    IndexWraps,
    BallotIsCut
  };

  Type Kind;
  std::string Cause;
  std::string Cure;
  /// When it fails, as in "when n > 1024"; or "" for always.
  std::string When;

  /// Whether it takes an input that the program may never get.
  bool isRisk() const { return Kind >= InputSize; }

  /// The name of the check, such as "subarch-registers".
  static llvm::StringRef checkName(Type Kind);
  /// The text of the warning, for a launch of \p Symbol.
  std::string message(llvm::StringRef Symbol) const;
};

/// What is known of a kernel on one target.
struct KernelLimits {
  const Arch &Processor;
  LaunchFacts Declared;
  /// All zero until there is machine code.
  Resources Code;
  /// Whether the program may allow it more shared memory than the default.
  bool MayOptIn = true;
};

/// Why no launch at \p Site has sizes that \p A and \p Declared allow.
std::optional<LaunchFailure> findBadSize(const LaunchSite &Site, const Arch &A,
                                         const LaunchFacts &Declared);

/// Why all of \p Sites fail. One line may be reached with several sizes, of
/// which one may be legal.
std::optional<LaunchFailure> findFailure(llvm::ArrayRef<LaunchSite> Sites,
                                         const KernelLimits &Kernel);

/// Calls \p Visit with the launches of each place that is sure of its kernel.
void forEachPlace(const KernelEntry &Entry,
                  llvm::function_ref<void(llvm::ArrayRef<LaunchSite>)> Visit);

/// Whether a NOLINT comment in the source covers this check at \p Place.
bool isSilenced(const SourcePlace &Place, LaunchFailure::Type Kind);

} // namespace subarch

#endif // SUBARCH_FACTS_LAUNCHFAILURE_H
