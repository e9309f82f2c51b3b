//===- DeclareKernels.cpp - Kernels of other files, in PTX ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeclareKernels.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace subarch;

PreservedAnalyses DeclareKernelsPass::run(Module &M, ModuleAnalysisManager &) {
  GlobalVariable *List = M.getNamedGlobal("__clang_gpu_used_external");
  if (!List || !Triple(M.getTargetTriple()).isNVPTX())
    return PreservedAnalyses::all();
  for (Value *Entry : List->getInitializer()->operands())
    if (auto *Kernel = dyn_cast<Function>(Entry->stripPointerCasts());
        Kernel && Kernel->isDeclaration())
      Kernel->setCallingConv(CallingConv::PTX_Kernel);
  return PreservedAnalyses::none();
}
