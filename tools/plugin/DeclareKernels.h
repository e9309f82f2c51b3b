//===- DeclareKernels.h - Kernels of other files, in PTX --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TOOLS_PLUGIN_DECLAREKERNELS_H
#define SUBARCH_TOOLS_PLUGIN_DECLAREKERNELS_H

#include "llvm/IR/PassManager.h"

namespace subarch {

/// With -fgpu-rdc, clang lists in device code the kernels that host code
/// launches. It declares one of another file as a plain function, which nvlink
/// refuses. This declares it as a kernel.
struct DeclareKernelsPass : llvm::PassInfoMixin<DeclareKernelsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace subarch

#endif // SUBARCH_TOOLS_PLUGIN_DECLAREKERNELS_H
