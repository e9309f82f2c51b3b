//===- LaunchTest.h - Tests a launch against a copy's facts -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_HOST_LAUNCHTEST_H
#define SUBARCH_LIB_TRANSFORMS_HOST_LAUNCHTEST_H

#include "subarch/Analysis/Host/Stub.h"
#include "subarch/Model/Exchange.h"

namespace subarch {

/// In a hook for launches, emits the test that the launch meets \p Facts.
llvm::Value *createLaunchTest(llvm::IRBuilder<> &B, const StubBody &Stub,
                              const LaunchFacts &Facts);

/// Once that test holds, fills \p Scratch with an array of the launch's
/// arguments and of those for \p Divisors. Its first word gets the array's
/// address. The original could run with that array too.
void createLongerArguments(llvm::IRBuilder<> &B, const StubBody &Stub,
                           llvm::ArrayRef<Divisor> Divisors,
                           llvm::Value *Scratch);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_HOST_LAUNCHTEST_H
