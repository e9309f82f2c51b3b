//===- Check.h - Traps on a launch that breaks the facts --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_CHECK_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_CHECK_H

#include "subarch/Facts/LaunchFacts.h"
#include "llvm/IR/Function.h"

namespace subarch {

/// Makes \p Kernel start by checking what \p Facts add to the limits of \p A.
void insertLaunchCheck(llvm::Function &Kernel, const Arch &A,
                       const LaunchFacts &Facts);

bool hasLaunchCheck(const llvm::Function &Kernel);

/// Why no check of \p Kernel could work, and the cure; or "".
llvm::StringRef whyUncheckable(const llvm::Function &Kernel, const Arch &A);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_CHECK_H
