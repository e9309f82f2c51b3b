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
  const LaunchFacts &inSource() const { return InSource; }
  /// What the source, options and facts files say.
  const LaunchFacts &declared() const { return Declared; }
  /// Everything that is known, the table's limits included.
  LaunchFacts all() const;
  /// Whether anything but the table limits the number of threads.
  bool hasThreadBound() const;

  llvm::Function &Kernel;
  const Arch &Processor;
  /// The function that has the code, while a copy has none.
  const llvm::Function *Original = &Kernel;

private:
  void warn(const llvm::Twine &Message);

  LaunchFacts InSource;
  LaunchFacts Declared;
  /// Those, and what is proved.
  LaunchFacts Stated;
  LaunchFacts Recorded;
  bool IsNews;
  bool Failed = false;
};

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_KERNELFACTS_H
