//===- NameModule.cpp - Gives relocatable code its own ID -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "NameModule.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MD5.h"

using namespace llvm;
using namespace subarch;

PreservedAnalyses NameModulePass::run(Module &M, ModuleAnalysisManager &) {
  for (GlobalVariable &ID : M.globals()) {
    if (ID.getSection() != "__nv_module_id")
      continue;
    StringRef Old =
        cast<ConstantDataArray>(ID.getInitializer())->getAsCString();
    std::string New = "__nv_" + utohexstr(MD5Hash(M.getSourceFileName()),
                                          /*LowerCase=*/true, /*Width=*/16);
    New.resize(Old.size(), '0');
    for (StringRef Prefix : {"__cudaRegisterLinkedBinary", "__fatbinwrap"})
      if (GlobalValue *Symbol = M.getNamedValue((Prefix + Old).str()))
        Symbol->setName(Prefix + New);
    ID.setInitializer(ConstantDataArray::getString(M.getContext(), New));
  }
  return PreservedAnalyses::none();
}
