//===- Resources.h - What each kernel's code uses ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_BINARY_RESOURCES_H
#define SUBARCH_BINARY_RESOURCES_H

#include "subarch/Arch/Occupancy.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace subarch {

/// Reads a cubin or a code object that the toolchain has just written. A cubin
/// does not count its spills, so \p AssemblerLog is what ptxas -v said of it.
llvm::Expected<ResourceMap> readResources(llvm::MemoryBufferRef Object,
                                          const Arch &A,
                                          llvm::StringRef AssemblerLog);

/// The instructions and the branches back of each function in a cubin. It is
/// empty before sm_70.
llvm::StringMap<std::pair<uint32_t, uint32_t>>
readLengthsAndLoops(llvm::MemoryBufferRef Object, const Arch &A);

/// Whether \p Word is a flag for which ptxas prints such a log.
bool asksForStatistics(llvm::StringRef Word);
/// Leaves out of \p Log what ptxas says only for such a flag.
std::string withoutStatistics(llvm::StringRef Log);

/// The symbols whose addresses a cubin's code or data holds. It may launch
/// those that are kernels.
std::vector<std::string> readAddressesTaken(llvm::MemoryBufferRef Object);

/// The functions that a cubin calls and that a link may supply or replace. A
/// call through a pointer is listed as "*".
std::vector<std::string> readCallees(llvm::MemoryBufferRef Object);

/// The symbols that an object uses and lacks.
llvm::Expected<std::vector<std::string>>
readUndefinedSymbols(llvm::MemoryBufferRef Object);

} // namespace subarch

#endif // SUBARCH_BINARY_RESOURCES_H
