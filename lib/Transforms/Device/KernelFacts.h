//===- KernelFacts.h - Combines the facts about one kernel ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_KERNELFACTS_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_KERNELFACTS_H

#include "subarch/Facts/FactsFile.h"
#include "llvm/IR/Function.h"

namespace subarch {

/// Gathers what is said of a kernel, and diagnoses what cannot hold.
class KernelFacts {
public:
  KernelFacts(llvm::Function &Kernel, const Arch &Processor,
              const LaunchFacts &InSource);

  /// Adds a declaration from outside the source. \p Where names it.
  void declare(const LaunchFacts &Facts, const llvm::Twine &Where);
  /// Warns of declared hints that the processor cannot meet.
  void checkHints(bool HardwareBound);
  /// \p Facts must agree with those so far.
  void addProved(const LaunchFacts &Facts);

  /// Whether this run has learnt anything that an earlier one did not report.
  bool isNews() const { return IsNews; }
  /// Reports an error.
  void fail(const llvm::Twine &Message);
  bool failed() const { return Failed; }
  /// The same facts, and \p Guarded, for a copy of the kernel.
  KernelFacts forCopy(llvm::Function &Copy, const LaunchFacts &Guarded) const;
  /// What the source, options and facts files say.
  const LaunchFacts &declared() const { return Declared; }
  /// Everything that is known, the table's limits included.
  LaunchFacts all() const;
  /// Whether anything but the table limits the number of threads.
  bool hasThreadBound() const;
  /// Whether \p Test holds of an instruction in the kernel or in what it calls.
  bool reaches(llvm::function_ref<bool(const llvm::Instruction &)> Test) const;
  /// Whether the kernel reads a size or an integer of which \p Narrower says
  /// more than \p Wider.
  bool gainsFrom(const LaunchFacts &Narrower, const LaunchFacts &Wider) const;
  /// Whether it uses the parameter that holds \p Argument.
  bool reads(const LaunchValue &Argument) const;
  /// Whether it reads an argument that is, or may hold, an unknown integer.
  bool readsOpenInteger() const;
  /// Whether it is to learn what \p Host says of its arguments.
  bool mayFixArguments(const KernelEntry &Host) const;

  llvm::Function &Kernel;
  const Arch &Processor;

private:
  void warn(const llvm::Twine &Message);

  LaunchFacts Declared;
  /// Those, and what is proved.
  LaunchFacts Stated;
  LaunchFacts Recorded;
  bool IsNews;
  bool Failed = false;
};

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_KERNELFACTS_H
