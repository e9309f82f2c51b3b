//===- Decide.h - What to build, and what to keep ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// These functions take values and return values. They know no compiler and
// touch no file. docs/dev/architecture.md shows the order in which they are
// asked.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_DECIDE_DECIDE_H
#define SUBARCH_DECIDE_DECIDE_H

#include "subarch/Model/Plan.h"
#include "subarch/Model/SourceRecord.h"

namespace subarch {

/// One target of a source, from its first build to its last.
struct TargetState {
  /// As Target::name() spells it.
  std::string Name;
  Plan Current;
  /// Of the last build, of trialFor(), and without Subarch.
  Measurement Built, Unproved, Stock;
  /// False if its output is a stream, which cannot be taken back.
  bool CanRebuild = true;
};

/// A target's first plan: which proofs hold, and which copies to make.
Plan planTarget(const DeviceRecord &Device, const Circumstances &Given);

/// Whether a later plan may differ from \p P.
bool mayBeRevised(const Plan &P);

/// Drops the copies whose Cost shows too little gain. A back end that knows
/// costs before it makes machine code calls this then, and saves that work.
void dropWorthlessCopies(Plan &P);

/// The proved kernels that might be better off without their proofs.
Plan trialFor(const TargetState &Target);

/// Takes out of the plans what does harm, and what not every target has.
/// Returns the targets that must be built again, after which it is asked again.
std::vector<TargetState *> revise(llvm::MutableArrayRef<TargetState> Targets);

/// The plan for the host's object, once revise() is content. It has only the
/// copies that are to run, each with all that its guard must test.
Plan agree(llvm::ArrayRef<TargetState> Targets);

/// What a report says of the target's kernels and copies.
std::vector<KernelBuild> summarize(const TargetState &Target);

std::vector<Remark> remarksOn(const KernelPlan &Kernel);

/// Gives up the proofs in \p File that only a back end could check.
void settleWithoutDevice(FactsFile &File);

/// Holds the launches in \p Entry to what \p Where declares of their kernel.
/// Takes out of \p Declared what one of them breaks and no runtime enforces.
void checkLaunches(const KernelEntry &Entry, const Arch &A,
                   LaunchFacts &Declared, llvm::StringRef Where,
                   std::vector<Warning> &Warnings);

} // namespace subarch

#endif // SUBARCH_DECIDE_DECIDE_H
