//===- DeviceFunctions.h - Facts for what kernels call ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_DEVICEFUNCTIONS_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_DEVICEFUNCTIONS_H

#include "subarch/Analysis/Device/CallerFacts.h"

namespace subarch {

/// In OpenCL one kernel may call another, and then runs it under its own
/// launch. Such calls get a plain function, which carries no kernel's bounds.
void separateCalledKernels(llvm::ArrayRef<llvm::Function *> Kernels);

/// Records on each function the join of the facts of the kernels that reach
/// it. Where callers out of sight may reach it too, the kernels get a private
/// copy, so that those callers keep the table's limits.
void recordFacts(llvm::Module &M, Vendor V, const KernelFactsMap &Kernels);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_DEVICEFUNCTIONS_H
