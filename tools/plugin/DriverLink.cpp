//===- DriverLink.cpp - The plugin's side of the driver's jobs ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DriverLink.h"
#include "EmbedImage.h"
#include "NameModule.h"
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

static Error answer(const Module &M, const ProofOptions &Options,
                    StringRef Path) {
  Expected<FactsFile> Found = findLaunches(M, Options);
  if (!Found)
    return Found.takeError();
  return writeValue(Path, HostRecord{std::move(Found->Kernels)});
}

PreservedAnalyses AnswerPass::run(Module &M, ModuleAnalysisManager &) {
  const HostRequest &Host = Job.Host;
  if (Error E =
          answer(M, Host.Reading.value_or(ProofOptions()), Job.AnswerPath))
    diagnose(M.getContext(), std::move(E));
  if (M.getContext().getDiagHandlerPtr()->HasErrors)
    leave(1);
  if (!Host.Pause)
    leave(0);
  // The driver replies if the device jobs succeed, and else hangs up. If it
  // is gone already, SIGPIPE would leave this job's draft output behind.
  char Byte = 0;
  if (sys::RetryAfterSignal(-1, send, Host.Pause, &Byte, 1, MSG_NOSIGNAL) !=
          1 ||
      sys::RetryAfterSignal(-1, read, Host.Pause, &Byte, 1) != 1)
    leave(1);
  // They would slow every later pass.
  return Host.DropsLines && StripDebugInfo(M) ? PreservedAnalyses::none()
                                              : PreservedAnalyses::all();
}

Expected<Request> subarch::readRequest() {
  Request Job;
  if (Error E =
          RequestPath.empty() ? Error::success() : readValue(RequestPath, Job))
    return E;
  return Job;
}

void subarch::addHostJobPasses(const Pipeline &To, const Request &Job) {
  const HostRequest &Host = Job.Host;
  if (Host.Reading)
    To.add(AnswerPass(Job), "subarch-answer<out=" + Job.AnswerPath + ">");
  if (Host.NamesModule)
    To.add(NameModulePass(), "subarch-name-module");
  if (!Host.Image.empty())
    To.add(EmbedImagePass(Host.Image),
           "subarch-embed-image<image=" + Host.Image + ">");
  // Before stubs change their linkage, by which a profile knows them.
  if (Host.RecordsLaunches)
    To.add(RecordLaunchesPass(), "subarch-record");
  if (Job.PlanPath.empty() || Job.Device.Restores)
    return;
  To.add(PrivateStubsPass(Job.PlanPath, Host.WholeProgram),
         "subarch-private-stubs<plan=" + Job.PlanPath +
             (Host.WholeProgram ? ";whole-program>" : ">"));
  To.add(GuardsPass(Job.PlanPath, Host.GuardsLaunches),
         "subarch-guards<plan=" + Job.PlanPath +
             (Host.GuardsLaunches ? ";all>" : ">"));
}
