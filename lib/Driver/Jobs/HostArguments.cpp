//===- HostArguments.cpp - The job for a source's host code ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostArguments.h"
#include "ClangSession.h"
#include "JobEdits.h"

using namespace llvm;
using namespace subarch;
using clang::driver::Command;
using clang::driver::Compilation;

std::vector<std::string> subarch::hostArguments(const DriverContext &Context,
                                                const Step &S,
                                                StringRef Input) {
  std::vector<std::string> Words = S.Words;
  // A later -MJ replaces the user's, whose file must keep the real jobs.
  append_range(Words, std::array{"--offload-host-only", "-MJ", "/dev/null"});
  ClangSession Session(Context, Words, ClangSession::Quiet);
  if (Compilation *C = Session.compilation())
    for (Command &Job : C->getJobs())
      if (JobEditor Editor(*C, Job);
          Editor.isCompiler() && Editor.words().back() == Input) {
        // The device jobs have the same flags, and have reported any error.
        JobRequests Unused(*C, Context.Tree.plugin());
        consumeError(editJobs(*C, Context, S, Unused));
        return {Editor.words().begin(), Editor.words().end()};
      }
  return {};
}
