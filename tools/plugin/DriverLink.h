//===- DriverLink.h - The plugin's side of the driver's jobs ----*- C++ -*-===//
//
// Device jobs need the host's launches, and the host object needs the device
// jobs' image. So that the source is parsed once, the host job starts first,
// with an empty image, and waits here while the driver runs the device jobs.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TOOLS_PLUGIN_DRIVERLINK_H
#define SUBARCH_TOOLS_PLUGIN_DRIVERLINK_H

#include "subarch/Transforms/Device/Bounds.h"

namespace subarch {

/// Adds the passes that the driver's options ask of a host job, if any.
void addHostJobPasses(llvm::ModulePassManager &Passes);

/// Likewise for a device job; these go before all others.
void addDeviceJobPasses(llvm::ModulePassManager &Passes);

/// What the driver has told a device job.
BoundsOptions deviceJobOptions();

} // namespace subarch

#endif // SUBARCH_TOOLS_PLUGIN_DRIVERLINK_H
