//===- Exchange.h - Between the driver and the plugin -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A job gets one request and gives at most one answer. Both are JSON files,
// which -save-temps keeps, and both may change in any release.
// docs/dev/exchange.md shows them in use.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_EXCHANGE_EXCHANGE_H
#define SUBARCH_EXCHANGE_EXCHANGE_H

#include "subarch/Facts/FactsFile.h"
#include <map>

namespace subarch {

/// The plugin's one private option. Its value is the path of a Request.
inline constexpr llvm::StringLiteral RequestOption = "subarch-request";

/// What the driver asks of one job.
struct Request {
  /// Where the job writes its JobAnswer, or "" if none is wanted.
  std::string AnswerPath;

  // A host job that finds launches.

  bool FindsLaunches = false;
  bool PrivateTemplates = false;
  bool ChecksFacts = false;
  /// Whether the job tracks source lines for the launches alone.
  bool DropsLines = false;
  uint32_t MaxCopies = 0;
  std::string Profile;
  /// Whether the command links a program from this source and LinkInputs alone.
  bool IsSoleSource = false;
  /// Paths, and libraries as -lNAME.
  std::vector<std::string> LinkInputs;
  std::vector<std::string> LibraryFolders;
  /// A descriptor on which the job says that it has answered, and waits for
  /// the device jobs. With 0, the job ends once it has answered.
  uint32_t Pause = 0;

  // A host job that writes the object.

  bool WholeProgram = false;
  bool RecordsLaunches = false;
  /// Whether launches look for copies, which may be another file's.
  bool GuardsLaunches = false;
  /// The GPU image to embed after the pause.
  std::string Image;
  std::vector<std::string> DeviceAnswers;

  // A device job.

  std::string Processor;
  std::string EditedIR;
  /// The answer of the job that found the launches; or else, why none did.
  std::string HostAnswer;
  Obstacle WhyNoLaunches;
  /// A target of the object that Subarch has no say in.
  std::string OtherTarget;
  /// Kernels to leave unproved and copies not to make. "*" stands for all.
  std::map<std::string, Obstacle> Forgone;
  /// Copies to make even if they fold nothing.
  std::vector<std::string> NeededCopies;
  /// Copies that must take no more parameters than their originals.
  std::vector<std::string> PlainCopies;
  /// What ptxas is given as --maxrregcount, or 0.
  uint32_t MaxRegisters = 0;
  /// Whether it has flags that limit registers in a way that no directive can.
  bool HasUnknownRegisterFlags = false;
  /// Whether device code is linked with other files'. Host jobs are told too.
  bool IsRelocatable = false;

  static llvm::Expected<Request> read(llvm::StringRef Path);
  llvm::Error write(llvm::StringRef Path) const;
};

/// A copy that was not made, since it would fold nothing.
struct GainlessCopy {
  std::string Name;
  uint32_t Threads = 0;
};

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

/// The words on the host's stack for such a launch: one for the array's address
/// and for each of the original's parameters, and four for each divisor.
inline constexpr unsigned LaunchScratchWords = 96;

/// What a device job did with one kernel or copy.
struct KernelSummary {
  std::string Name;
  LaunchFacts Facts;
  /// The launches or the hint behind them.
  std::string Detail;
  /// The largest block that a launch in the file is sure to have, or 0.
  uint32_t LaunchedThreads = 0;
  /// The kernel that this is a copy of, or "".
  std::string Original;
  /// Why it has no proof.
  Obstacle Cause;
  /// Whether the program may count on how many of its blocks are resident.
  bool NeedsResidency = false;
  /// Whether it may wait for another kernel.
  bool MayWait = false;
  bool NeedsPrivateStub = false;
  bool RefusesPrivateStub = false;
  /// What the kernel has been renamed to, or "".
  std::string PrivateSymbol;
  std::vector<GainlessCopy> Gainless;
  /// What a launch must meet for the copy to run.
  LaunchFacts Guard;
  uint32_t MaxShared = 0;
  /// Whether it uses variables that belong to its image.
  bool UsesImage = false;
  std::vector<Divisor> Divisors;
  /// How long its machine code may be, as a percentage of its original's.
  uint32_t MaxPercent = 100;

  // These pass from a device job's first pass to its later ones.

  std::vector<LaunchSample> Samples;
  /// Whether the copy stays only if its IR turns out clearly cheaper.
  bool IsOnTrial = false;
};

/// What one job tells the driver and later jobs.
struct JobAnswer {
  /// From a host job.
  std::vector<KernelEntry> Found;
  /// From a device job.
  std::vector<KernelSummary> Built;

  static llvm::Expected<JobAnswer> read(llvm::StringRef Path);
  llvm::Error write(llvm::StringRef Path) const;
};

} // namespace subarch

#endif // SUBARCH_EXCHANGE_EXCHANGE_H
