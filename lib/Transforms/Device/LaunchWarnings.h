//===- LaunchWarnings.h - Launches that cannot be right ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_LAUNCHWARNINGS_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_LAUNCHWARNINGS_H

#include "subarch/Facts/LaunchFailure.h"
#include "llvm/IR/Module.h"

namespace subarch {

/// Warns of each place whose launches can never succeed on \p A.
void warnOfIllegalLaunches(llvm::Module &M, const KernelEntry &Entry,
                           const Arch &A, const LaunchFacts &Declared);

/// Warns of each other place with a launch that breaks what \p Where declares.
/// Returns whether any breaks the grid, which no runtime checks. Without
/// \p IsDefined, warnOfIllegalLaunches() has not known those facts.
bool warnOfBrokenFacts(llvm::Module &M, const KernelEntry &Entry, const Arch &A,
                       const LaunchFacts &Declared, llvm::StringRef Where,
                       bool IsDefined = true);

/// Gives the integers of a facts file the widths that the launches show.
ArgumentFacts fitArguments(const KernelEntry &Entry,
                           const ArgumentFacts &Declared);

/// Warns of a launch whose argument lies outside its declared range.
/// Returns whether there is one.
bool warnOfBrokenArguments(llvm::Module &M, const KernelEntry &Entry,
                           const ArgumentFacts &Declared,
                           llvm::StringRef Where);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_LAUNCHWARNINGS_H
