//===- EmbedImage.h - Puts the GPU image into host IR -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TOOLS_PLUGIN_EMBEDIMAGE_H
#define SUBARCH_TOOLS_PLUGIN_EMBEDIMAGE_H

#include "llvm/IR/PassManager.h"

namespace subarch {

/// subarch-embed-image. Replaces the empty image with which clang compiled a
/// host module.
class EmbedImagePass : public llvm::PassInfoMixin<EmbedImagePass> {
public:
  explicit EmbedImagePass(std::string Path) : Path(std::move(Path)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  std::string Path;
};

} // namespace subarch

#endif // SUBARCH_TOOLS_PLUGIN_EMBEDIMAGE_H
