//===- JobRequests.h - Each job's request to the plugin ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_JOBS_JOBREQUESTS_H
#define SUBARCH_LIB_DRIVER_JOBS_JOBREQUESTS_H

#include "JobEditor.h"
#include "subarch/Exchange/Exchange.h"

namespace subarch {

class JobRequests {
public:
  JobRequests(clang::driver::Compilation &C, std::string Plugin)
      : C(C), Plugin(std::move(Plugin)) {}

  /// The first call for a job makes it load the plugin and name a request.
  /// A job with no output keeps its files beside that of \p Sibling.
  Request &of(JobEditor Job, const JobEditor *Sibling = nullptr);
  /// Asks \p Job for an answer, and returns the answer's path.
  const std::string &answerOf(JobEditor Job);
  /// Call this before the jobs run.
  llvm::Error write() const;

  /// The file of a job's request, or "". While jobs run, that file is the
  /// truth.
  static llvm::StringRef pathIn(const JobEditor &Job);
  /// Reads the request in \p Path, and writes it back changed.
  static llvm::Error update(llvm::StringRef Path,
                            llvm::function_ref<void(Request &)> Change);

private:
  clang::driver::Compilation &C;
  std::string Plugin;
  std::map<std::string, Request> Requests;
};

} // namespace subarch

#endif // SUBARCH_LIB_DRIVER_JOBS_JOBREQUESTS_H
