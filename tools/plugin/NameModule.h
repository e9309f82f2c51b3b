//===- NameModule.h - Gives relocatable code its own ID ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TOOLS_PLUGIN_NAMEMODULE_H
#define SUBARCH_TOOLS_PLUGIN_NAMEMODULE_H

#include "llvm/IR/PassManager.h"

namespace subarch {

/// subarch-name-module. nvlink tells the objects of a link apart by an ID, and
/// Clang 23 gives all the same one. This derives it from the source's path, as
/// earlier releases do.
struct NameModulePass : llvm::PassInfoMixin<NameModulePass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace subarch

#endif // SUBARCH_TOOLS_PLUGIN_NAMEMODULE_H
