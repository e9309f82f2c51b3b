//===- Remarks.h - Explains each kernel's bound -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_REMARKS_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_REMARKS_H

#include "KernelFacts.h"
#include "subarch/Facts/FactsFile.h"

namespace subarch {

/// For -Rpass=subarch. \p Launches are those behind the facts, if any.
void remarkOnBound(const KernelFacts &Kernel,
                   llvm::ArrayRef<LaunchSite> Launches);

/// For -Rpass-missed=subarch.
void remarkOnMissedProof(const KernelFacts &Kernel, const Obstacle &Cause);

/// For an entry of a facts file. A remark needs a function, and any will do.
void remarkOnAbsentKernel(const llvm::Function &Any, llvm::StringRef Path,
                          llvm::StringRef Name);

/// \p Cause is why the copy was not made, if it was not.
void remarkOnCopy(const KernelFacts &Kernel, const KernelCopy &Copy,
                  const Obstacle &Cause);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_REMARKS_H
