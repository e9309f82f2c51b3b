//===- OpenMPLaunches.h - OpenMP's clauses ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ANALYSIS_HOST_OPENMPLAUNCHES_H
#define SUBARCH_ANALYSIS_HOST_OPENMPLAUNCHES_H

#include "subarch/Facts/LaunchFacts.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"

namespace subarch {

/// What a target region passes to the runtime. A size that is no constant, or
/// has no clause, is 0.
struct OpenMPLaunch {
  Dim3 Teams = {}, Threads = {};
};

/// By kernel, from the host's IR as the front end has left it. Device IR lacks
/// the sizes of a bare region, and mixes those of others with hints.
llvm::StringMap<OpenMPLaunch> findOpenMPLaunches(const llvm::Module &Host);

/// What that says of each run of \p Kernel.
LaunchFacts factsOf(const OpenMPLaunch &Launch, const llvm::Function &Kernel);

} // namespace subarch

#endif // SUBARCH_ANALYSIS_HOST_OPENMPLAUNCHES_H
