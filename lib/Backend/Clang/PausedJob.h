//===- PausedJob.h - A host job that waits for the targets ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// tools/plugin/DriverLink.h describes the other side.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_CLANG_PAUSEDJOB_H
#define SUBARCH_LIB_BACKEND_CLANG_PAUSEDJOB_H

#include "JobRequests.h"
#include <future>

namespace subarch {

/// Unless it is resumed, the job ends with this object and writes nothing.
class PausedJob {
public:
  PausedJob() = default;
  PausedJob(const PausedJob &) = delete;
  PausedJob &operator=(const PausedJob &) = delete;
  ~PausedJob();

  /// Returns 0 once \p Job has answered, or the status with which it has ended.
  llvm::Expected<int> start(const clang::driver::Compilation &C,
                            const clang::driver::Command &Job,
                            JobRequest &Asked);
  /// Returns the job's status.
  int resume();

private:
  int Ends[2] = {-1, -1};
  std::future<int> Status;
};

} // namespace subarch

#endif // SUBARCH_LIB_BACKEND_CLANG_PAUSEDJOB_H
