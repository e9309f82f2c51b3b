//===- Occupancy.h - How many blocks fit at once ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ARCH_OCCUPANCY_H
#define SUBARCH_ARCH_OCCUPANCY_H

#include "subarch/Arch/Arch.h"
#include "llvm/ADT/SmallVector.h"
#include <map>

namespace subarch {

struct KernelResources {
  unsigned Threads = 1;
  /// For each thread; on AMD, VGPRs.
  unsigned Registers = 0;
  /// Bytes for each block, static and dynamic.
  unsigned Shared = 0;
  /// NVIDIA only: one more than the highest barrier that it names.
  unsigned Barriers = 0;
};

struct Occupancy {
  unsigned BlocksPerSM = 0;
  unsigned WarpsPerSM = 0;
  /// AMD only: the figure that llc reports, which ignores that a work-group's
  /// waves must all fit together.
  unsigned WavesPerEU = 0;
  /// Of "threads", "blocks", "registers", "shared memory" and "barriers".
  llvm::SmallVector<llvm::StringRef> LimitedBy;
};

/// Assumes the largest shared memory carve-out, and AMD's default wave size.
/// The answer is empty unless \p A has all its limits.
Occupancy computeOccupancy(const Arch &A, const KernelResources &Kernel);

/// What one kernel's machine code uses.
struct Resources {
  /// For each thread; on AMD, VGPRs and AGPRs.
  uint32_t Registers = 0;
  /// For each thread: bytes stored on NVIDIA, and bytes of VGPRs on AMD.
  uint32_t SpillBytes = 0;
  /// Static only.
  uint32_t SharedBytes = 0;
  uint32_t CodeBytes = 0;
  /// AMD only.
  uint32_t ScalarRegisters = 0;
  uint32_t WarpSize = 0;
  /// False if ptxas did not say.
  bool KnowsSpills = false;
  /// The largest block that the runtime accepts, or 0 if the code names none.
  uint32_t MaxThreads = 0;
  /// NVIDIA only.
  uint32_t Barriers = 0;
};

using ResourceMap = std::map<std::string, Resources>;

/// How many blocks of \p Threads fit an SM, as an occupancy query answers.
unsigned residentBlocks(const Arch &A, const Resources &R, unsigned Threads,
                        unsigned DynamicShared = 0);

/// The same, as a share of the threads that an SM can hold.
unsigned occupancyPercent(const Arch &A, const Resources &R, unsigned Threads,
                          unsigned DynamicShared = 0);

/// Whether \p R needs too many registers for a block of \p Threads.
bool registersForbid(const Arch &A, const Resources &R, unsigned Threads);

} // namespace subarch

#endif // SUBARCH_ARCH_OCCUPANCY_H
