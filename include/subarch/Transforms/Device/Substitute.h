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
  /// Without \p IsEdited, the file is what the front end wrote in an earlier
  /// job.
  SubstitutePass(std::string Path, bool IsEdited)
      : Path(std::move(Path)), IsEdited(IsEdited) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  std::string Path;
  bool IsEdited;
};

} // namespace subarch

#endif // SUBARCH_TRANSFORMS_DEVICE_SUBSTITUTE_H
