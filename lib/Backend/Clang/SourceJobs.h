//===- SourceJobs.h - Sorts clang's jobs by source --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Clang runs a source's device jobs before its host job, but they need the
// launches that only the host job can find. So a back end takes those jobs
// over.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_CLANG_SOURCEJOBS_H
#define SUBARCH_LIB_BACKEND_CLANG_SOURCEJOBS_H

#include "Backend/Backend.h"
#include "JobRequests.h"
#include "OptimizationRecords.h"
#include "Steps.h"

namespace subarch {

using JobList = std::vector<clang::driver::Command *>;

/// The jobs of one input, up to the last that a back end has a say in.
struct SourceJobs {
  struct Target {
    std::string Name;
    JobList Jobs;
    /// The first that runs passes, or null.
    clang::driver::Command *Compiler = nullptr;
  };

  std::string Source;
  OwnedJobs Owned;
  /// What the targets' jobs depend on.
  JobList Before;
  std::vector<Target> Targets;
  /// In the new offload driver, these make HIP's machine code for all targets.
  JobList Link;
  /// The rest, which may end with Host.
  JobList After;
  /// The host's job that runs passes, and the one that reads its launches. If
  /// they are the same, it pauses in between. Either may be null.
  clang::driver::Command *Host = nullptr, *Reader = nullptr;
};

/// What the steps of a command share, and leave for the driver.
struct Session {
  CompileGoal Goal;
  /// Of a job that failed inside another, or 0.
  int Status = 0;
  /// One for each source and vendor.
  std::vector<SourceRecord> Records;
  /// The files of the steps that have succeeded.
  std::vector<std::string> Outputs;
};

/// One step's compilation, and what goes with it.
struct StepJobs {
  clang::driver::Compilation &C;
  const DriverContext &Context;
  const Step &S;
  Session &Whole;
  JobRequests Requests;
  OptimizationRecords Records;
};

/// Fills in the jobs' requests, and puts one job in the place of each source's.
/// \p Step must outlive their run.
void groupJobs(StepJobs &Step);

} // namespace subarch

#endif // SUBARCH_LIB_BACKEND_CLANG_SOURCEJOBS_H
