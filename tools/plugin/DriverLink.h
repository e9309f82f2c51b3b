//===- DriverLink.h - The plugin's side of the driver's jobs ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Device jobs need the host's launches, and the host object needs the device
// jobs' image. So that the source is parsed once, the host job starts first,
// with an empty image, and waits here while the driver runs the device jobs.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TOOLS_PLUGIN_DRIVERLINK_H
#define SUBARCH_TOOLS_PLUGIN_DRIVERLINK_H

#include "PassOptions.h"
#include "subarch/Model/Exchange.h"
#include "llvm/IR/PassManager.h"

namespace subarch {

/// subarch-answer. Answers with the module's launches. Then it waits for the
/// device jobs, or ends the process.
struct AnswerPass : llvm::PassInfoMixin<AnswerPass> {
  explicit AnswerPass(Request Job) : Job(std::move(Job)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
  Request Job;
};

/// An empty request where the driver does not run the job.
llvm::Expected<Request> readRequest();

/// Adds the passes that \p Job asks of a host job, if any.
void addHostJobPasses(const Pipeline &To, const Request &Job);

} // namespace subarch

#endif // SUBARCH_TOOLS_PLUGIN_DRIVERLINK_H
