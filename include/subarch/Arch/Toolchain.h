//===- Toolchain.h - What CUDA and LLVM can build ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ARCH_TOOLCHAIN_H
#define SUBARCH_ARCH_TOOLCHAIN_H

#include "subarch/Arch/Target.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace subarch {

/// The releases at hand. 0 stands for whichever a target needs.
struct Toolchain {
  /// Times ten.
  unsigned CUDA = 0;
  unsigned LLVM = 0;

  bool builds(const Arch &A) const;
  /// Says which release \p A needs, and which target to use now.
  llvm::Error check(const Arch &A) const;
  /// Gives renamed targets the name that this CUDA uses, telling \p Renamed,
  /// and fails on those that it cannot build.
  llvm::Expected<TargetList>
  fit(const TargetList &Targets,
      llvm::function_ref<void(const llvm::Twine &)> Renamed) const;

  /// The NVIDIA architectures, without variants, that it builds; oldest first.
  std::vector<const Arch *> nvidiaArchs() const;
};

/// Reads "12.9", "12.9.1" or "13" as a version times ten.
llvm::Expected<unsigned> parseCUDAVersion(llvm::StringRef Text);

/// The CUDA and HIP installations that clang uses.
struct Toolkits {
  /// "" where there is none.
  std::string CUDA;
  std::string HIP;
  /// Times ten, or 0 if unknown.
  unsigned CUDAVersion = 0;

  bool has(Vendor V) const { return !byVendor(V, &CUDA, &HIP)->empty(); }

  /// Reads what clang -v prints. Its detectors have no public header before
  /// LLVM 21.
  static Toolkits fromReport(llvm::StringRef Report);
};

} // namespace subarch

#endif // SUBARCH_ARCH_TOOLCHAIN_H
