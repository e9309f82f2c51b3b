//===- LaunchHandoff.h - Gives device jobs the launches ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Clang runs an input's device jobs before its host job, but device jobs need
// the launches that only the host job can find. This fills in the jobs'
// requests and changes their order: the host job starts first and pauses, or
// its source is parsed once more.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_JOBS_LAUNCHHANDOFF_H
#define SUBARCH_LIB_DRIVER_JOBS_LAUNCHHANDOFF_H

#include "DeviceJobs.h"
#include "Driver/Workarounds/OptimizationRecords.h"

namespace subarch {

/// Rearranges the jobs of a compilation, and must outlive their run.
class LaunchHandoff {
public:
  /// The cc1 arguments that would compile an input for the host, in a command
  /// that asks for device code alone.
  using HostArgumentsFunction =
      llvm::function_ref<std::vector<std::string>(llvm::StringRef Input)>;

  LaunchHandoff(clang::driver::Compilation &C, const DriverContext &Context,
                const Step &S, DeviceResults &Results, JobRequests &Requests,
                HostArgumentsFunction HostArguments);

  /// Call this once the jobs have succeeded.
  llvm::Error mergeRecords() const { return Records.merge(); }

private:
  struct Unit;

  Obstacle whyDeclaredOnly(const Unit &U) const;
  void explainDeviceOnly(const Unit &U) const;
  void remark(const llvm::Twine &Message) const;
  void runDeviceFirst(Unit &U);
  void connect(Unit &U, HostArgumentsFunction HostArguments);
  void rebuildJobs(std::vector<Unit> &Units);

  clang::driver::Compilation &C;
  const DriverContext &Context;
  const Step &S;
  DeviceResults &Results;
  JobRequests &Requests;
  OptimizationRecords Records;
};

} // namespace subarch

#endif // SUBARCH_LIB_DRIVER_JOBS_LAUNCHHANDOFF_H
