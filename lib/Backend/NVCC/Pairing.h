//===- Pairing.h - Finds clang's kernels in nvcc's PTX ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_NVCC_PAIRING_H
#define SUBARCH_LIB_BACKEND_NVCC_PAIRING_H

#include "subarch/Facts/FactsFile.h"
#include "llvm/ADT/StringSet.h"

namespace subarch::nvcc {

/// The two compilers spell the symbols of internal kernels differently, so
/// kernels are paired by their signatures.
class Pairing {
public:
  Pairing(const llvm::StringSet<> &InPTX, llvm::ArrayRef<KernelEntry> OnHost);

  /// nvcc's symbol for one of clang's, or "" if there is none beyond doubt.
  llvm::StringRef find(llvm::StringRef Symbol) const;

private:
  /// A signature that two kernels have leads to "".
  llvm::StringMap<std::string> BySignature;
};

/// Leaves of \p Entry's launches what holds whichever compiler has built the
/// host's code: the block, which the runtime enforces, and no new linkage.
void keepBlocks(KernelEntry &Entry);

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_BACKEND_NVCC_PAIRING_H
