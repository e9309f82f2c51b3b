//===- NVCCBackend.h - Puts facts into nvcc's PTX ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_NVCC_NVCCBACKEND_H
#define SUBARCH_LIB_BACKEND_NVCC_NVCCBACKEND_H

#include "Backend/Clang/DriverContext.h"
#include "DryRun.h"
#include "subarch/Model/SourceRecord.h"

namespace subarch::nvcc {

/// Whether clang reads \p Source: for its launches, or for the structures that
/// a facts file may speak of.
bool needsReading(const DriverOptions &Own, const SourceSteps &Source);

/// Edits the PTX that cicc has written for \p Source, and runs its assemblies.
/// \p Record comes from readLaunches(), and receives the rest. Returns a
/// status. If it sets \p HasHooks, the host's code needs redirectCalls().
int assemble(const DriverContext &Context, const SourceSteps &Source,
             SourceRecord &Record, bool &HasHooks);

/// Says why no fact can reach \p Source. It is a warning if the command has
/// asked for more than the default.
void sayLeftAlone(const DriverContext &Context, const SourceSteps &Source,
                  const llvm::Twine &Why);

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_BACKEND_NVCC_NVCCBACKEND_H
