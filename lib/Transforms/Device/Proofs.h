//===- Proofs.h - The device's side of a proof ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The host says that it has seen every launch. Device IR can still show more,
// such as a kernel's address in device code, and each target refuses other
// launches.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_PROOFS_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_PROOFS_H

#include "KernelFacts.h"
#include "subarch/Facts/FactsFile.h"

namespace subarch {

/// Checks a proof of the host's against what only device IR shows, and sets
/// \p Proved to the join of the launches that can run.
Obstacle checkProof(const KernelEntry &Entry, const KernelFacts &Kernel,
                    LaunchFacts &Proved);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_PROOFS_H
