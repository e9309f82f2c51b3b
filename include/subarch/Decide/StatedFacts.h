//===- StatedFacts.h - What is said of a kernel -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_DECIDE_STATEDFACTS_H
#define SUBARCH_DECIDE_STATEDFACTS_H

#include "subarch/Facts/EntryIndex.h"
#include "subarch/Facts/PTXDirectives.h"
#include "subarch/Model/Plan.h"
#include "subarch/Model/Records.h"
#include <functional>

namespace subarch {

/// Gathers what is said of a kernel, and diagnoses what cannot hold.
class StatedFacts {
public:
  using Listener = std::function<void(bool IsError, const llvm::Twine &)>;
  /// Gives the arguments of a facts file the widths that the kernel has.
  using Fitter =
      llvm::function_ref<llvm::Expected<ArgumentFacts>(const ArgumentFacts &)>;

  /// \p Recorded is what an earlier run has left with the kernel.
  StatedFacts(const Arch &Processor, const LaunchFacts &InSource,
              const LaunchFacts &Recorded, Listener Say);

  /// Adds a declaration from outside the source. \p Where names it.
  void declare(const LaunchFacts &Facts, const llvm::Twine &Where);
  /// Adds what \p Entries declare, once it is held to their launches, and
  /// fills in what \p Kernel has of both.
  void declare(llvm::ArrayRef<const EntryIndex::Entry *> Entries, Fitter Fit,
               DeviceKernel &Kernel, std::vector<Warning> &Warnings);
  /// Warns of declared hints that the processor cannot meet.
  void checkHints(bool HardwareBound, bool IsOpenMP = false);
  /// \p Facts must agree with those so far.
  void addProved(const LaunchFacts &Facts);

  /// For an object that is to outlive its listener.
  void stopListening() {
    Say = [](bool, const llvm::Twine &) {};
  }

  /// Whether this run has learnt anything that an earlier one did not report.
  bool isNews() const { return IsNews; }
  bool failed() const { return Failed; }

  const LaunchFacts &inSource() const { return InSource; }
  /// What the source, options and facts files say.
  const LaunchFacts &declared() const { return Declared; }
  /// Everything that is known, the table's limits included.
  LaunchFacts all() const;
  /// Whether anything but the table limits the number of threads.
  bool hasThreadBound() const;

  const Arch &Processor;

protected:
  LaunchFacts InSource;
  LaunchFacts Declared;

private:
  void fail(const llvm::Twine &Message);
  void warn(const llvm::Twine &Message) const { Say(false, Message); }

  /// What is declared, and what is proved.
  LaunchFacts Stated;
  LaunchFacts Recorded;
  Listener Say;
  bool IsNews;
  bool Failed = false;
};

struct DirectiveChoice {
  PTXDirectives Directives;
  /// The same with the old bound, which is all that a kernel can have if
  /// LeavesFewerRegisters and it calls a function that is linked in later.
  PTXDirectives WithOldBound;
  bool LeavesFewerRegisters = false;
};

/// The directives that state a kernel's facts. They keep any cap on registers
/// that \p Old or the command has, and that a new bound would lift.
DirectiveChoice chooseDirectives(const StatedFacts &Kernel,
                                 const PTXDirectives &Old,
                                 const RegisterCap &Command,
                                 bool HardwareBound);

} // namespace subarch

#endif // SUBARCH_DECIDE_STATEDFACTS_H
