//===- LaunchChecks.h - Judges what the jobs have built ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_JOBS_LAUNCHCHECKS_H
#define SUBARCH_LIB_DRIVER_JOBS_LAUNCHCHECKS_H

#include "Driver/Options/CommandLine.h"
#include "subarch/Exchange/SourceRecord.h"

namespace subarch {

/// Warns of the launches that the passes could not, or with -fsyntax-only of
/// all. Returns false if -Werror has made one an error.
bool warnOfFailingLaunches(const CommandLine &Line, const SourceRecord &Record);

/// Writes what --subarch-report asks for.
llvm::Error writeReport(const CommandLine &Line,
                        std::vector<SourceRecord> Records);

} // namespace subarch

#endif // SUBARCH_LIB_DRIVER_JOBS_LAUNCHCHECKS_H
