//===- HostArguments.h - The job for a source's host code -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_JOBS_HOSTARGUMENTS_H
#define SUBARCH_LIB_DRIVER_JOBS_HOSTARGUMENTS_H

#include "Driver/Plan/Plan.h"

namespace subarch {

/// The cc1 arguments that would compile \p Input for the host, or none.
std::vector<std::string> hostArguments(const DriverContext &Context,
                                       const Step &S, llvm::StringRef Input);

} // namespace subarch

#endif // SUBARCH_LIB_DRIVER_JOBS_HOSTARGUMENTS_H
