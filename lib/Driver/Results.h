//===- Results.h - What follows a build -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_RESULTS_H
#define SUBARCH_LIB_DRIVER_RESULTS_H

#include "Backend/Clang/DriverContext.h"
#include "subarch/Model/SourceRecord.h"

namespace subarch {

/// Writes what --subarch-report asks for. \p Output is that of the command.
llvm::Error writeReport(const DriverOptions &Own, llvm::StringRef Output,
                        std::vector<SourceRecord> Records);

/// No one source knows that a name in a facts file is of no kernel at all.
void checkLinkedFacts(const DriverContext &Context, llvm::StringRef Program);

} // namespace subarch

#endif // SUBARCH_LIB_DRIVER_RESULTS_H
