//===- LaunchReads.h - Reads of the launch's geometry -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ANALYSIS_DEVICE_LAUNCHREADS_H
#define SUBARCH_ANALYSIS_DEVICE_LAUNCHREADS_H

#include "subarch/Facts/LaunchFacts.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Module.h"

namespace subarch {

/// Recognizes the instructions that yield a LaunchRead: intrinsics, loads from
/// AMD's dispatch packet and implicit arguments, and calls to the accessors of
/// CUDA, HIP and OpenCL.
class LaunchReadMatcher {
public:
  LaunchReadMatcher(const llvm::Module &M, Vendor V);

  std::optional<LaunchRead> match(const llvm::Instruction &I) const;
  /// Whether calls to \p F are reads, so that its body needs no facts.
  static bool isAccessor(const llvm::Function &F);

private:
  std::optional<LaunchRead> matchCall(const llvm::CallInst &Call) const;
  std::optional<LaunchRead> matchAddress(const llvm::Value &Address,
                                         unsigned Bits) const;
  std::optional<LaunchRead> matchWholeBlock(const llvm::Value &V) const;
  std::optional<LaunchRead> matchClamp(const llvm::Instruction &I) const;
  bool reads(const llvm::Value &V, LaunchRead Read) const;

  const llvm::Module &M;
  /// Whether the dispatch packet has the HSA layout.
  bool IsHSA = false;
  /// Whether the implicit arguments have the layout of code object 5.
  bool HasHiddenSizes = false;
};

/// What the attributes and metadata of an integer argument or instruction say.
llvm::ConstantRange statedRange(const llvm::Value &V);

/// The least and greatest value that \p Read can yield, if anything is known.
std::optional<Interval> valuesOf(LaunchRead Read, const LaunchFacts &Facts,
                                 const Arch &A, unsigned WarpSize);

} // namespace subarch

#endif // SUBARCH_ANALYSIS_DEVICE_LAUNCHREADS_H
