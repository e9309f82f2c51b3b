//===- Report.h - What Subarch did to each kernel ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_JOBS_REPORT_H
#define SUBARCH_LIB_DRIVER_JOBS_REPORT_H

#include "subarch/Binary/Resources.h"
#include "subarch/Exchange/Exchange.h"

namespace subarch {

struct KernelReport {
  std::string File;
  std::string TargetName;
  const Arch *Processor = nullptr;
  KernelSummary Summary;
  Resources Ours;
  /// Nothing for a copy.
  std::optional<Resources> Stock;
};

/// Whether \p R needs too many registers for a block of \p Threads.
bool registersForbid(const Arch &A, const Resources &R, unsigned Threads);

/// Text to standard output for "", and else by the ending of \p Path.
llvm::Error writeReport(llvm::StringRef Path,
                        llvm::ArrayRef<KernelReport> Kernels);

} // namespace subarch

#endif // SUBARCH_LIB_DRIVER_JOBS_REPORT_H
