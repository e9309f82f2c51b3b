//===- HostJob.h - A host job that runs around its device jobs --*- C++ -*-===//
//
// tools/plugin/DriverLink.h describes the other side.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_HOSTJOB_H
#define SUBARCH_LIB_DRIVER_HOSTJOB_H

#include "clang/Driver/Compilation.h"
#include "clang/Driver/Job.h"

namespace subarch {

class HostJob : public clang::driver::Command {
public:
  using Jobs = std::vector<std::unique_ptr<clang::driver::Command>>;

  /// \p DeviceStatus receives the status of a device job that fails.
  HostJob(clang::driver::Compilation &C, const Command &Host, Jobs DeviceJobs,
          int &DeviceStatus)
      : Command(Host), C(C), DeviceJobs(std::move(DeviceJobs)),
        DeviceStatus(DeviceStatus) {}

  int Execute(llvm::ArrayRef<std::optional<llvm::StringRef>> Redirects,
              std::string *Message, bool *ExecutionFailed) const override;

private:
  bool runDeviceJobs() const;

  clang::driver::Compilation &C;
  Jobs DeviceJobs;
  int &DeviceStatus;
};

} // namespace subarch

#endif // SUBARCH_LIB_DRIVER_HOSTJOB_H
