//===- DeviceJobs.h - Runs targets side by side -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_JOBS_DEVICEJOBS_H
#define SUBARCH_LIB_DRIVER_JOBS_DEVICEJOBS_H

#include "TargetBuild.h"

namespace subarch {

/// What the device jobs of a command leave for the driver.
struct DeviceResults {
  /// Of a job that failed inside another, or 0.
  int Status = 0;
  /// One for each source and vendor, if there is to be a report.
  std::vector<SourceRecord> Records;
  /// Whether the jobs run for the records alone, and may stop there.
  bool OnlyRecords = false;
  /// The files of the steps that have succeeded.
  std::vector<std::string> Outputs;
};

/// Replaces each run of device jobs with one job that runs them, as many at a
/// time as --offload-jobs says, and prints their messages in clang's order.
OwnedJobs groupDeviceJobs(clang::driver::Compilation &C, OwnedJobs Jobs,
                          const DriverContext &Context, const Step &S,
                          DeviceResults &Results);

/// Says that \p Job has failed, as Driver::ExecuteCompilation would.
void reportFailure(clang::driver::Compilation &C,
                   const clang::driver::Command &Job, int Status);

} // namespace subarch

#endif // SUBARCH_LIB_DRIVER_JOBS_DEVICEJOBS_H
