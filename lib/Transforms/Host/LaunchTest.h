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

/// In a hook for launches, emits the test that the launch may run \p Copy.
llvm::Value *createLaunchTest(llvm::IRBuilder<> &B, const StubBody &Stub,
                              const CopyPlan &Copy);

/// Once that test holds, puts into \p Scratch the grid and the arguments with
/// which \p Copy is launched, if they are not the original's. The original
/// could run with those arguments too.
void createCopyLaunch(llvm::IRBuilder<> &B, const StubBody &Stub,
                      const BuiltCopy &Copy, llvm::Value *Scratch);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_HOST_LAUNCHTEST_H
