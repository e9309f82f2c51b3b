//===- Plan.h - What is to be built -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Decide makes and revises plans. A back end carries them out, and fills in
// what is said to come from a build.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_MODEL_PLAN_H
#define SUBARCH_MODEL_PLAN_H

#include "subarch/Facts/FactsFile.h"

namespace subarch {

/// A divisor that the launch fixes. The host passes a copy two more arguments
/// for it, a multiplier of that many bits and a shift.
struct Divisor {
  /// What the dividend may be. Each has a multiplier of its own.
  enum Dividends : uint32_t { NonNegative, Unsigned, Signed };

  Polynomial Value;
  uint32_t Bits = 0;
  Dividends Form = NonNegative;

  auto key() const { return std::tie(Value, Bits, Form); }
  bool operator==(const Divisor &O) const { return key() == O.key(); }
  bool operator<(const Divisor &O) const { return key() < O.key(); }
};

/// The words on the host's stack for a copy's launch. The first two are the
/// array of arguments and the grid's x axis. Each of the original's parameters
/// takes one more, and each further parameter two.
enum LaunchScratch : unsigned {
  ScratchArguments,
  ScratchGrid,
  ScratchArray,
  LaunchScratchWords = 97,
};

/// Says that each thread of a copy does the work of several neighbours. It is
/// launched with that many times fewer blocks along x, and gets their number in
/// the original launch as a further parameter, before those for divisors.
struct MergedThreads {
  uint32_t Count = 1;
  /// Each must be a multiple of Count, for rows to be aligned.
  std::vector<Polynomial> Multiples;
};

/// A rough measure of optimized code, to compare versions of one kernel.
struct Cost {
  uint32_t Size = 0;
  uint32_t Loops = 0;
  bool IsMachineCode = false;
  /// The rest is 0 where only the length is known. These are the most bytes
  /// that a thread can ask of global memory before it must wait.
  uint32_t InFlight = 0;
  /// What a thread executes, if each loop has a few rounds: its accesses to
  /// global memory, and its instructions.
  uint32_t Accesses = 0, Work = 0;
  /// How many of the original's threads it stands for.
  uint32_t Elements = 1;
};

/// What a back end has made of a copy.
struct BuiltCopy {
  Cost Code;
  /// The conditions that it has taken from the samples. The guard tests them.
  LaunchFacts Assumed;
  std::vector<Divisor> Divisors;
  MergedThreads Merged;
  /// Those that now ask for several rounds' data at once.
  uint32_t BatchedLoops = 0;
};

struct CopyPlan {
  std::string Name;
  /// What suggested it.
  std::string Reason;
  /// What a launch must meet for it to run; and all that then holds.
  LaunchFacts Guard, Facts;
  /// Why it is dropped. Only lib/Decide/Copies.cpp sets this.
  Obstacle Cause;
  std::vector<LaunchSample> Samples;
  /// Whether it stays only if its code turns out clearly cheaper.
  bool IsOnTrial = false;
  /// Whether some target's original has too many registers for its launches.
  bool IsNeeded = false;
  /// Whether it may take more parameters than its original.
  bool MayDivide = true;
  /// Set if the last build has it.
  std::optional<BuiltCopy> Built;
  /// Whether its loops may be batched, which takes registers.
  bool MayBatch = true;
  /// Whether it exists only to have its threads merged.
  bool Merges = false;
};

struct KernelPlan {
  std::string Name;
  SourcePlace Place;
  std::string Processor;
  /// What holds without its launches, what they add, and both together.
  LaunchFacts Known, Proved, Facts;
  /// Why it has no proof or, if it has one, why the block has no bound.
  Obstacle Cause;
  /// Those behind the proof.
  std::vector<SourcePlace> Launches;
  /// The largest block that a launch in the file is sure to have, or 0.
  uint32_t LaunchedThreads = 0;
  /// Whether the program may count on how many of its blocks are resident.
  bool NeedsResidency = false;
  /// Whether it may wait for another kernel.
  bool MayWait = false;
  /// Whether it uses variables that belong to its image.
  bool UsesImage = false;
  /// The dynamic shared memory that needs no setting.
  uint32_t DefaultShared = 0;
  bool NeedsPrivateStub = false;
  bool RefusesPrivateStub = false;
  /// What the kernel is renamed to, or "".
  std::string PrivateSymbol;
  /// The guard tries them in this order.
  std::vector<CopyPlan> Copies;
  /// From the last build.
  Cost Code;

  bool isProved() const { return Proved.Origins; }
  const std::string &symbol() const {
    return PrivateSymbol.empty() ? Name : PrivateSymbol;
  }
};

struct Warning {
  SourcePlace Place;
  std::string Text;
};

/// For one target or, once they agree, for the host's object.
struct Plan {
  std::vector<KernelPlan> Kernels;
  /// Of launches that break what is declared.
  std::vector<Warning> Warnings;
  /// Whether it is built only to measure the kernels that it lists.
  bool IsTrial = false;
};

/// For -Rpass=subarch and its relatives.
struct Remark {
  bool IsMissed;
  llvm::StringRef Name;
  std::string Symbol;
  SourcePlace Place;
  /// The text, in pieces with the keys that an optimization record gives them.
  std::vector<std::pair<llvm::StringRef, std::string>> Parts;
  /// The name of its obstacle, which only such a record has; or "".
  llvm::StringRef Kind;
};

} // namespace subarch

#endif // SUBARCH_MODEL_PLAN_H
