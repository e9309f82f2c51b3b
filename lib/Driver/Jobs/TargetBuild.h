//===- TargetBuild.h - The device jobs of one input and target --*- C++ -*-===//

#ifndef SUBARCH_LIB_DRIVER_JOBS_TARGETBUILD_H
#define SUBARCH_LIB_DRIVER_JOBS_TARGETBUILD_H

#include "Driver/Plan/Plan.h"
#include "JobEditor.h"
#include "Report.h"

namespace subarch {

/// Runs a compiler and the tools after it. It may run them again: without
/// Subarch for a report, and without the proofs and copies that do harm.
class TargetBuild {
public:
  using Redirections = llvm::ArrayRef<std::optional<llvm::StringRef>>;

  TargetBuild(clang::driver::Compilation &C, const DriverContext &Context,
              std::string TargetName)
      : TargetName(std::move(TargetName)), C(C), Context(Context) {}

  /// Touches nothing that another build does, so that they can run at once.
  void run(Redirections Redirects);

  std::string TargetName;
  OwnedJobs Jobs;

  /// For each kernel, another target that refuses it a private stub.
  llvm::StringMap<std::string> Dissenters;

  /// What the jobs of the last run printed.
  std::string Log;
  int Status = 0;
  const clang::driver::Command *Failed = nullptr;
  std::vector<KernelSummary> Summaries;
  std::vector<KernelReport> Report;

private:
  struct Outcome {
    ResourceMap Kernels;
    std::vector<KernelSummary> Summaries;
  };
  Outcome attempt(llvm::ArrayRef<std::string> PluginOptions);
  /// The kernels and copies to forgo, each with the reason.
  using Forgone = std::map<std::string, std::string>;
  Outcome attemptWithout(const Forgone &Names);
  bool execute(const clang::driver::Command &Job,
               llvm::ArrayRef<std::string> Extra, std::string &Output);
  Outcome avoidHarm(Outcome First);

  clang::driver::Compilation &C;
  const DriverContext &Context;
  std::optional<llvm::StringRef> Input;
  const Arch *Processor = nullptr;
};

} // namespace subarch

#endif // SUBARCH_LIB_DRIVER_JOBS_TARGETBUILD_H
