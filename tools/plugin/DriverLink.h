//===- DriverLink.h - The plugin's side of the driver's jobs ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Device jobs need the host's launches, and the host object needs the device
// jobs' image. So that the source is parsed once, the host job starts first,
// with an empty image, and waits here while the driver runs the device jobs.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TOOLS_PLUGIN_DRIVERLINK_H
#define SUBARCH_TOOLS_PLUGIN_DRIVERLINK_H

#include "subarch/Exchange/Exchange.h"
#include "llvm/IR/PassManager.h"

namespace subarch {

/// An empty request where the driver does not run the job.
llvm::Expected<Request> readRequest();

/// Adds the passes that \p Job asks of a host job, if any.
void addHostJobPasses(llvm::ModulePassManager &Passes, const Request &Job);

} // namespace subarch

#endif // SUBARCH_TOOLS_PLUGIN_DRIVERLINK_H
