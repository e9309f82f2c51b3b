//===- HostJob.h - A host job that runs around its device jobs --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// tools/plugin/DriverLink.h describes the other side.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_JOBS_HOSTJOB_H
#define SUBARCH_LIB_DRIVER_JOBS_HOSTJOB_H

#include "JobEditor.h"

namespace subarch {

class HostJob : public clang::driver::Command {
public:
  /// \p DeviceStatus receives the status of a device job that fails.
  HostJob(clang::driver::Compilation &C, const Command &Host,
          OwnedJobs DeviceJobs, int &DeviceStatus)
      : Command(Host), C(C), DeviceJobs(std::move(DeviceJobs)),
        DeviceStatus(DeviceStatus) {}

  int Execute(llvm::ArrayRef<std::optional<llvm::StringRef>> Redirects,
              std::string *Message, bool *ExecutionFailed) const override;

private:
  bool runDeviceJobs() const;

  clang::driver::Compilation &C;
  OwnedJobs DeviceJobs;
  int &DeviceStatus;
};

} // namespace subarch

#endif // SUBARCH_LIB_DRIVER_JOBS_HOSTJOB_H
