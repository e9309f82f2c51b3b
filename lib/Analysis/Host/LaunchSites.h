//===- LaunchSites.h - The launches of each kernel --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// This reads each use of a kernel in the simplified copy of the host module. A
// use is a launch, whose sizes become ranges; a query or a setting, which is
// noted; or an escape, which rules out a proof.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_ANALYSIS_HOST_LAUNCHSITES_H
#define SUBARCH_LIB_ANALYSIS_HOST_LAUNCHSITES_H

#include "AddressFlow.h"
#include "CopyCandidates.h"
#include "HostSimplifier.h"
#include "SizeValues.h"
#include "subarch/Analysis/Host/Launches.h"

namespace subarch {

/// What the host does with one kernel.
struct KernelUses {
  std::vector<LaunchSite> Launches;
  std::vector<LaunchHint> Hints;
  /// Why a launch may be out of sight.
  Obstacle Escape;
  /// Why the first launch with no bound on its threads has none.
  Obstacle Unbounded;
  HandleUses Handle;
  unsigned ParameterCount = 0;
};

/// Reads launches off a module that HostSimplifier has run on.
class LaunchSiteReader {
public:
  /// \p SeesAllEdits says that no code out of sight can edit a graph.
  LaunchSiteReader(HostSimplifier &Simplified,
                   llvm::ArrayRef<HostKernel> Kernels,
                   const ProofOptions &Options, bool SeesAllEdits);

  KernelUses read(const HostKernel &K, bool ReadsArguments);

private:
  void readOperand(const HostKernel &K, llvm::Use &U, KernelUses &Uses);
  Obstacle at(const llvm::Instruction &I, Obstacle Cause) const;
  SizeValues &sizesIn(llvm::Function &F);
  uint32_t queriedThreads(llvm::CallBase &Query);
  void readLaunch(const HostKernel &K, llvm::CallBase &Marker, llvm::Use &Named,
                  KernelUses &Uses);
  void readArguments(const HostKernel &K, llvm::CallBase &Marker,
                     const LaunchOperands &Operands, LaunchSite &Site);
  void addHints(const HostKernel &K, llvm::CallBase &Marker,
                const LaunchHint &Hint, KernelUses &Uses);
  LaunchHint guessBlock(const HostKernel &K, llvm::CallBase &Marker,
                        LaunchHint Hint);

  HostSimplifier &Simplified;
  const ProofOptions &Options;
  bool SeesAllEdits;
  /// Whether each thread has a default stream of its own.
  bool HasThreadStreams = false;
  /// Of the kernel that is being read.
  std::optional<StubBody> Stub;
  bool WithArguments = false;
  VariableContents Variables;
  KernelChoices Choices;
  AddressFlow Flow;
  /// The kernel operands of launches whose kernel is not known. They only
  /// suggest copies, so there are none unless copies are wanted.
  llvm::SmallVector<llvm::Use *> UnknownLaunches;
  llvm::DenseMap<llvm::Function *, std::unique_ptr<SizeValues>> Values;
};

} // namespace subarch

#endif // SUBARCH_LIB_ANALYSIS_HOST_LAUNCHSITES_H
