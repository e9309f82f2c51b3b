//===- Launches.h - Launch facts from host IR -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// docs/user/proofs.md gives the rules.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ANALYSIS_HOST_LAUNCHES_H
#define SUBARCH_ANALYSIS_HOST_LAUNCHES_H

#include "subarch/Analysis/Host/HostKernels.h"
#include "subarch/Model/Exchange.h"

namespace subarch {

/// Finds every launch in \p M, and which kernels have no others. The module is
/// unchanged: an entry with NeedsPrivateStub holds only once its stub is
/// internal.
llvm::Expected<FactsFile> findLaunches(const llvm::Module &M,
                                       const ProofOptions &Options);

/// The warning for a profile that has none of the launches of \p Lacking.
std::string staleProfileMessage(llvm::StringRef Path,
                                llvm::ArrayRef<std::string> Lacking);

} // namespace subarch

#endif // SUBARCH_ANALYSIS_HOST_LAUNCHES_H
