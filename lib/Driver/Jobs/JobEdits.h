//===- JobEdits.h - Changes to the jobs that clang builds -------*- C++ -*-===//

#ifndef SUBARCH_LIB_DRIVER_JOBS_JOBEDITS_H
#define SUBARCH_LIB_DRIVER_JOBS_JOBEDITS_H

#include "Driver/Plan/Plan.h"
#include "JobRequests.h"

namespace subarch {

/// Loads the plugin into the device jobs of \p C, and makes up for what this
/// clang does not know about the targets and the toolkit.
llvm::Error editJobs(clang::driver::Compilation &C,
                     const DriverContext &Context, const Step &S,
                     JobRequests &Requests);

} // namespace subarch

#endif // SUBARCH_LIB_DRIVER_JOBS_JOBEDITS_H
