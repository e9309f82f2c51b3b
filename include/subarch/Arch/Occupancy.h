//===- Occupancy.h - How many blocks fit at once ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ARCH_OCCUPANCY_H
#define SUBARCH_ARCH_OCCUPANCY_H

#include "subarch/Arch/Arch.h"
#include "llvm/ADT/SmallVector.h"

namespace subarch {

struct KernelResources {
  unsigned Threads = 1;
  /// For each thread; on AMD, VGPRs.
  unsigned Registers = 0;
  /// Bytes for each block, static and dynamic.
  unsigned Shared = 0;
};

struct Occupancy {
  unsigned BlocksPerSM = 0;
  unsigned WarpsPerSM = 0;
  /// AMD only: the figure that llc reports, which ignores that a work-group's
  /// waves must all fit together.
  unsigned WavesPerEU = 0;
  /// Of "threads", "blocks", "registers" and "shared memory".
  llvm::SmallVector<llvm::StringRef> LimitedBy;
};

/// Assumes the largest shared memory carve-out, and AMD's default wave size.
Occupancy computeOccupancy(const Arch &A, const KernelResources &Kernel);

} // namespace subarch

#endif // SUBARCH_ARCH_OCCUPANCY_H
