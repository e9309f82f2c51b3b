//===- Guard.h - Lets a stub choose a kernel's copy -------------*- C++ -*-===//

#ifndef SUBARCH_LIB_TRANSFORMS_HOST_GUARD_H
#define SUBARCH_LIB_TRANSFORMS_HOST_GUARD_H

#include "subarch/Analysis/Host/HostKernels.h"
#include "subarch/Facts/FactsFile.h"
#include "llvm/ADT/StringMap.h"

namespace subarch {

/// Registers those of \p Copies that \p Confirmed lists, and makes the stub
/// launch the first whose every fact holds.
void insertGuards(const HostKernel &K, llvm::ArrayRef<KernelCopy> Copies,
                  const llvm::StringMap<uint32_t> &Confirmed);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_HOST_GUARD_H
