//===- JobRequests.h - What each job is asked -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_CLANG_JOBREQUESTS_H
#define SUBARCH_LIB_BACKEND_CLANG_JOBREQUESTS_H

#include "JobEditor.h"
#include "subarch/Model/Exchange.h"

namespace subarch {

struct JobRequest : Request {
  /// The job's files have this, and then an ending such as ".answer.json".
  std::string Stem;

  std::string path() const { return Stem + ".request.json"; }
  std::string option() const {
    return ("-" + RequestOption + "=").str() + path();
  }
  const std::string &askForAnswer() {
    return AnswerPath = Stem + ".answer.json";
  }
  llvm::Error write() const { return writeValue<Request>(path(), *this); }
};

class JobRequests {
public:
  JobRequests(clang::driver::Compilation &C, std::string Plugin)
      : C(C), Plugin(std::move(Plugin)) {}

  /// The first call for a job makes it load the plugin and name a request.
  /// A job with no output keeps its files beside that of \p Sibling.
  JobRequest &of(clang::driver::Command &Job,
                 clang::driver::Command *Sibling = nullptr);
  JobRequest *find(const clang::driver::Command *Job);
  /// Call this before the jobs run.
  llvm::Error write() const;

private:
  clang::driver::Compilation &C;
  std::string Plugin;
  std::map<const clang::driver::Command *, JobRequest> Requests;
};

} // namespace subarch

#endif // SUBARCH_LIB_BACKEND_CLANG_JOBREQUESTS_H
