//===- JobRequests.cpp - Each job's request to the plugin -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "JobRequests.h"
#include "subarch/Support/Files.h"
#include "clang/Driver/Driver.h"

using namespace llvm;
using namespace subarch;

static constexpr StringLiteral Ending = ".request.json";

StringRef JobRequests::pathIn(const JobEditor &Job) {
  for (StringRef Word : Job.words())
    if (Word.consume_front("-") && Word.consume_front(RequestOption))
      return Word.drop_front();
  return "";
}

Request &JobRequests::of(JobEditor Job, const JobEditor *Sibling) {
  if (StringRef Path = pathIn(Job); !Path.empty())
    return Requests[Path.str()];
  // A kept file is named for an output, since other compiles may have sources
  // of the same name.
  StringRef Output = (Sibling ? *Sibling : Job).valueOf("-o");
  std::string Path = (Output + (Sibling ? ".launches" : "") + Ending).str();
  if (!C.getDriver().isSaveTempsEnabled() || Output.empty() || isStream(Output))
    Path = C.addTempFile(C.getArgs().MakeArgString(
        C.getDriver().GetTemporaryPath("job", Ending.drop_front())));
  Job.loadPlugin(Plugin);
  Job.addLLVMOption("-" + RequestOption + "=" + Path);
  return Requests[Path];
}

const std::string &JobRequests::answerOf(JobEditor Job) {
  Request &R = of(Job);
  return R.AnswerPath =
             (pathIn(Job).drop_back(Ending.size()) + ".answer.json").str();
}

Error JobRequests::write() const {
  for (const auto &[Path, R] : Requests)
    if (Error E = R.write(Path))
      return E;
  return Error::success();
}

Error JobRequests::update(StringRef Path,
                          function_ref<void(Request &)> Change) {
  Expected<Request> R = Request::read(Path);
  if (!R)
    return R.takeError();
  Change(*R);
  return R->write(Path);
}
