//===- ClosedProgram.h - The only source of a program -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_ANALYSIS_HOST_CLOSEDPROGRAM_H
#define SUBARCH_LIB_ANALYSIS_HOST_CLOSEDPROGRAM_H

#include "subarch/Analysis/Host/HostKernels.h"
#include "subarch/Analysis/Host/ProgramInputs.h"
#include "llvm/ADT/DenseSet.h"

namespace subarch {

/// Makes the host functions internal that only \p M names, and returns the
/// stubs of which that is true. \p M must be a copy that is never compiled.
llvm::DenseSet<const llvm::Function *>
closeProgram(llvm::Module &M, llvm::ArrayRef<HostKernel> Kernels,
             const ProgramInputs &Others, bool IsRelocatable);

} // namespace subarch

#endif // SUBARCH_LIB_ANALYSIS_HOST_CLOSEDPROGRAM_H
