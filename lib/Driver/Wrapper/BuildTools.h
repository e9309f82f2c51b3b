//===- BuildTools.h - What make and ccache must know ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_WRAPPER_BUILDTOOLS_H
#define SUBARCH_LIB_DRIVER_WRAPPER_BUILDTOOLS_H

#include "Backend/NVCC/DryRun.h"
#include "Command/CommandLine.h"

namespace subarch::nvcc {

/// What nvcc prints for \p Command with --dryrun, or "" if it refuses it.
std::string stepsOf(Words Command);

/// Adds \p Paths to the files of dependencies that nvcc has written.
llvm::Error addDependencies(const DryRun &Run, const Words &Paths);

/// Whether ccache wants to know a compilation by the output of \p Command.
bool isForCCache(const Words &Command);

/// That output shows one target's side of the source. This adds a digest of
/// every side, and of Subarch's own inputs.
llvm::Expected<int> preprocessForCCache(const DriverOptions &Own,
                                        const Words &Command);

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_DRIVER_WRAPPER_BUILDTOOLS_H
