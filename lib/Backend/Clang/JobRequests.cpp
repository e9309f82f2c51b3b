//===- JobRequests.cpp - What each job is asked ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "JobRequests.h"
#include "subarch/Support/Files.h"
#include "clang/Driver/Driver.h"

using namespace llvm;
using namespace subarch;
using clang::driver::Command;

JobRequest *JobRequests::find(const Command *Job) {
  auto Found = Requests.find(Job);
  return Found == Requests.end() ? nullptr : &Found->second;
}

JobRequest &JobRequests::of(Command &Job, Command *Sibling) {
  JobRequest &R = Requests[&Job];
  if (!R.Stem.empty())
    return R;
  // A kept file is named for an output, since other compiles may have sources
  // of the same name.
  StringRef Output = JobEditor(C, Sibling ? *Sibling : Job).valueOf("-o");
  R.Stem = (Output + (Sibling ? ".launches" : "")).str();
  if (!C.getDriver().isSaveTempsEnabled() || Output.empty() || isStream(Output))
    R.Stem = C.addTempFile(
        C.getArgs().MakeArgString(C.getDriver().GetTemporaryPath("job", "")));
  JobEditor Editor(C, Job);
  Editor.loadPlugin(Plugin);
  Editor.addLLVMOption(R.option());
  return R;
}

Error JobRequests::write() const {
  for (const JobRequest &R : make_second_range(Requests))
    if (Error E = R.write())
      return E;
  return Error::success();
}
