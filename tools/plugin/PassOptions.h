//===- PassOptions.h - The plugin's passes, by name -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TOOLS_PLUGIN_PASSOPTIONS_H
#define SUBARCH_TOOLS_PLUGIN_PASSOPTIONS_H

#include "subarch/Model/Plan.h"
#include "llvm/IR/PassManager.h"

namespace subarch {

/// The passes so far, and the plan that those of one pipeline share.
struct Pipeline {
  llvm::ModulePassManager &Passes;
  std::shared_ptr<Plan> Current;
};

struct NamedPass {
  llvm::StringLiteral Name;
  /// \p Options is what stands between the angle brackets.
  llvm::Error (*Add)(const Pipeline &To, llvm::StringRef Options);
};

llvm::ArrayRef<NamedPass> namedPasses();
llvm::Error addRetarget(const Pipeline &To, llvm::StringRef Name);

} // namespace subarch

#endif // SUBARCH_TOOLS_PLUGIN_PASSOPTIONS_H
