//===- JobEdits.h - Changes to the jobs that clang builds -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Clang's driver library turns a command into jobs. These edits load the plugin
// into them and pass on Subarch's flags.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_CLANG_JOBEDITS_H
#define SUBARCH_LIB_BACKEND_CLANG_JOBEDITS_H

#include "JobRequests.h"
#include "Steps.h"

namespace subarch {

/// Loads the plugin into the device jobs of \p C, and makes up for what this
/// clang does not know about the targets and the toolkit.
llvm::Error editJobs(clang::driver::Compilation &C,
                     const DriverContext &Context, const Step &S,
                     JobRequests &Requests);

/// The cc1 arguments that would compile \p Input for the host, or none.
std::vector<std::string> hostArguments(const DriverContext &Context,
                                       const Step &S, llvm::StringRef Input);

} // namespace subarch

#endif // SUBARCH_LIB_BACKEND_CLANG_JOBEDITS_H
