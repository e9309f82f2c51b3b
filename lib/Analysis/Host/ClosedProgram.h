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

struct ClosedProgram {
  /// The stubs that only the module names.
  llvm::DenseSet<const llvm::Function *> Stubs;
  /// A function of another input that may edit a graph, or "".
  std::string GraphEdit;
  /// Whether no code out of sight could.
  bool IsInSight = false;
};

/// Makes the host functions internal that only \p M names. \p M must be a copy
/// that is never compiled.
ClosedProgram closeProgram(llvm::Module &M, llvm::ArrayRef<HostKernel> Kernels,
                           const ProgramInputs &Others, bool IsRelocatable);

} // namespace subarch

#endif // SUBARCH_LIB_ANALYSIS_HOST_CLOSEDPROGRAM_H
