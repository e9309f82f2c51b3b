//===- DriverLink.cpp - The plugin's side of the driver's jobs ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DriverLink.h"
#include "EmbedImage.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Transforms/Host/Passes.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Signals.h"
#include <sys/socket.h>
#include <unistd.h>

using namespace llvm;
using namespace subarch;

static cl::opt<std::string> RequestPath{StringRef(RequestOption),
                                        cl::ReallyHidden};

/// Ends the job without output, and without clang's report of a crash.
[[noreturn]] static void leave(int Status) {
  sys::RunInterruptHandlers();
  _exit(Status);
}

static Error answer(const Module &M, const Request &Job) {
  ProofOptions Options{Job.WholeProgram, Job.PrivateTemplates,
                       Job.MaxCopies,    Job.Profile,
                       Job.ChecksFacts,  Job.IsRelocatable};
  if (Job.IsSoleSource)
    Options.Program = {Job.LinkInputs, Job.LibraryFolders};
  Expected<FactsFile> Found = findLaunches(M, Options);
  if (!Found)
    return Found.takeError();
  return JobAnswer{std::move(Found->Kernels)}.write(Job.AnswerPath);
}

namespace {

/// Answers with the module's launches, and waits for the device jobs.
struct AnswerPass : PassInfoMixin<AnswerPass> {
  explicit AnswerPass(Request Job) : Job(std::move(Job)) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    if (Error E = answer(M, Job))
      diagnose(M.getContext(), std::move(E));
    if (M.getContext().getDiagHandlerPtr()->HasErrors)
      leave(1);
    if (!Job.Pause)
      leave(0);
    // The driver replies if the device jobs succeed, and else hangs up. If it
    // is gone already, SIGPIPE would leave this job's draft output behind.
    char Byte = 0;
    if (sys::RetryAfterSignal(-1, send, Job.Pause, &Byte, 1, MSG_NOSIGNAL) !=
            1 ||
        sys::RetryAfterSignal(-1, read, Job.Pause, &Byte, 1) != 1)
      leave(1);
    // They would slow every later pass.
    return Job.DropsLines && StripDebugInfo(M) ? PreservedAnalyses::none()
                                               : PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }

  Request Job;
};

} // namespace

Expected<Request> subarch::readRequest() {
  return RequestPath.empty() ? Request() : Request::read(RequestPath);
}

void subarch::addHostJobPasses(ModulePassManager &Passes, const Request &Job) {
  if (Job.FindsLaunches)
    Passes.addPass(AnswerPass(Job));
  if (!Job.Image.empty())
    Passes.addPass(EmbedImagePass(Job.Image));
  // Before stubs change their linkage, by which a profile knows them.
  if (Job.RecordsLaunches)
    Passes.addPass(RecordLaunchesPass());
  if (Job.DeviceAnswers.empty())
    return;
  Passes.addPass(PrivateStubsPass(Job.DeviceAnswers, Job.WholeProgram));
  Passes.addPass(GuardsPass(Job.DeviceAnswers, Job.GuardsLaunches));
}
