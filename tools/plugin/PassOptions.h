//===- PassOptions.h - The plugin's passes, by name -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TOOLS_PLUGIN_PASSOPTIONS_H
#define SUBARCH_TOOLS_PLUGIN_PASSOPTIONS_H

#include "llvm/IR/PassManager.h"

namespace subarch {

struct NamedPass {
  llvm::StringLiteral Name;
  /// \p Options is what stands between the angle brackets.
  llvm::Error (*Add)(llvm::ModulePassManager &Passes, llvm::StringRef Options);
};

llvm::ArrayRef<NamedPass> namedPasses();
llvm::Error addRetarget(llvm::ModulePassManager &Passes, llvm::StringRef Name);

} // namespace subarch

#endif // SUBARCH_TOOLS_PLUGIN_PASSOPTIONS_H
