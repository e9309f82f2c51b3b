//===- Hooks.h - Guards and recording ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_HOST_HOOKS_H
#define SUBARCH_LIB_TRANSFORMS_HOST_HOOKS_H

#include "subarch/Analysis/Host/Stub.h"
#include "subarch/Model/Plan.h"

namespace subarch {

/// Gives nothing for a kernel that is to have no hook.
using StubReader =
    llvm::function_ref<std::optional<StubBody>(const HostKernel &)>;

/// What GuardsPass does. Returns whether it has changed \p M.
bool addGuards(llvm::Module &M, llvm::ArrayRef<HostKernel> Kernels,
               StubReader Read, const Plan &P, bool GuardsAll);

/// What RecordLaunchesPass does.
void addRecording(llvm::Module &M, llvm::ArrayRef<HostKernel> Found,
                  StubReader Read);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_HOST_HOOKS_H
