//===- Remarks.h - Explains each kernel's bound -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_REMARKS_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_REMARKS_H

#include "KernelFacts.h"
#include "subarch/Exchange/Exchange.h"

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
void remarkOnCopy(const llvm::Function &Original, const Arch &Processor,
                  const KernelSummary &Copy, const Obstacle &Cause);

/// A copy's KernelSummary::Detail is this and what suggested the copy.
inline constexpr llvm::StringLiteral CopyDetail = "a copy, for ";

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_REMARKS_H
