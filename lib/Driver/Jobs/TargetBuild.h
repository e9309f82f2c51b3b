//===- TargetBuild.h - The device jobs of one input and target --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Whether a bound does harm shows only in machine code. So the jobs of a target
// run, their output is read, and they run again without whatever made a kernel
// spill or lose resident blocks.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_JOBS_TARGETBUILD_H
#define SUBARCH_LIB_DRIVER_JOBS_TARGETBUILD_H

#include "Driver/Plan/Plan.h"
#include "JobRequests.h"
#include "subarch/Binary/Resources.h"
#include "subarch/Exchange/SourceRecord.h"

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

  /// Kernels and copies to do without, each with the reason.
  using Forgone = decltype(Request::Forgone);
  /// The private stubs and the copies that another target lacks.
  Forgone Refused;
  /// The copies that some target needs, as its original cannot launch.
  std::vector<std::string> NeededCopies;
  /// The copies for which the targets would pass different divisors.
  std::vector<std::string> PlainCopies;

  /// What the jobs of the last run printed.
  std::string Log;
  int Status = 0;
  const clang::driver::Command *Failed = nullptr;
  std::vector<KernelSummary> Summaries;
  /// The same, with their machine code.
  std::vector<KernelBuild> Built;
  /// The copies that the last run did without, and turns out to need.
  std::vector<std::string> MissedCopies;

private:
  struct Outcome {
    ResourceMap Kernels;
    std::vector<KernelSummary> Summaries;
    /// Whether a job was to write machine code.
    bool HasCode = false;
  };
  /// What a run printed and wrote, by path.
  struct Snapshot {
    std::string Log;
    std::map<std::string, std::string> Files;
  };
  Snapshot takeSnapshot() const;
  bool restore(const Snapshot &Saved);
  Outcome attempt(Forgone Names, bool IsStock = false);
  bool succeeds(llvm::Error E, const clang::driver::Command &Job);
  bool execute(const clang::driver::Command &Job,
               llvm::ArrayRef<std::string> Extra, std::string &Output);
  Outcome avoidHarm(Outcome First);
  void describe(const Outcome &Ours, const Outcome &Stock);

  clang::driver::Compilation &C;
  const DriverContext &Context;
  std::optional<llvm::StringRef> Input;
  const Arch *Processor = nullptr;
};

} // namespace subarch

#endif // SUBARCH_LIB_DRIVER_JOBS_TARGETBUILD_H
