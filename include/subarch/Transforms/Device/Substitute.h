//===- Substitute.h - Puts edited device IR back ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TRANSFORMS_DEVICE_SUBSTITUTE_H
#define SUBARCH_TRANSFORMS_DEVICE_SUBSTITUTE_H

#include "llvm/IR/PassManager.h"

namespace subarch {

/// Replaces a device module with the one in a file, provided that the file has
/// every kernel and variable that the host will ask the module for.
class SubstitutePass : public llvm::PassInfoMixin<SubstitutePass> {
public:
  explicit SubstitutePass(std::string Path) : Path(std::move(Path)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  std::string Path;
};

} // namespace subarch

#endif // SUBARCH_TRANSFORMS_DEVICE_SUBSTITUTE_H
