//===- Summary.h - A device job's account of its kernels --------*- C++ -*-===//

#ifndef SUBARCH_FACTS_SUMMARY_H
#define SUBARCH_FACTS_SUMMARY_H

#include "subarch/Facts/LaunchFacts.h"
#include "llvm/Support/Error.h"

namespace subarch {

/// Passes from the plugin to the driver, in a form that may change.
struct KernelSummary {
  std::string Name;
  /// The block, the threads and the origins.
  LaunchFacts Facts;
  /// The launches or the hint behind them, or why there are none.
  std::string Detail;
  /// The largest block that a launch in the file is sure to have, or 0.
  uint32_t LaunchedThreads = 0;
  /// The kernel that this is a copy of, or "".
  std::string Original;
  /// Whether the program may count on how many of its blocks are resident.
  bool NeedsResidency = false;
  enum StubUse { AsItIs, NeedsPrivate, RefusesPrivate } Stub = AsItIs;
};

llvm::Error writeSummaries(llvm::StringRef Path,
                           llvm::ArrayRef<KernelSummary> Kernels);
/// Nothing for a file that no job has written.
std::vector<KernelSummary> readSummaries(llvm::StringRef Path);

} // namespace subarch

#endif // SUBARCH_FACTS_SUMMARY_H
