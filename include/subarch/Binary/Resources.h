//===- Resources.h - What each kernel's code uses ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_BINARY_RESOURCES_H
#define SUBARCH_BINARY_RESOURCES_H

#include "subarch/Arch/Arch.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <map>

namespace subarch {

struct Resources {
  /// For each thread; on AMD, VGPRs and AGPRs.
  uint64_t Registers = 0;
  /// For each thread: bytes stored on NVIDIA, and bytes of VGPRs on AMD.
  uint64_t SpillBytes = 0;
  /// Static only.
  uint64_t SharedBytes = 0;
  uint64_t CodeBytes = 0;
  /// AMD only.
  uint64_t ScalarRegisters = 0;
  uint64_t WarpSize = 0;
  /// False if ptxas did not say.
  bool KnowsSpills = false;
};

/// How many blocks of \p Threads fit an SM, as an occupancy query answers.
unsigned residentBlocks(const Arch &A, const Resources &R, unsigned Threads,
                        unsigned DynamicShared = 0);

using ResourceMap = std::map<std::string, Resources>;

/// Reads a cubin or a code object that the toolchain has just written. A cubin
/// does not count its spills, so \p AssemblerLog is what ptxas -v said of it.
llvm::Expected<ResourceMap> readResources(llvm::MemoryBufferRef Object,
                                          const Arch &A,
                                          llvm::StringRef AssemblerLog);

} // namespace subarch

#endif // SUBARCH_BINARY_RESOURCES_H
