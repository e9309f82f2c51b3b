//===- HostAction.h - Parsing a source's host code --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_CLANG_HOSTACTION_H
#define SUBARCH_LIB_BACKEND_CLANG_HOSTACTION_H

#include "clang/CodeGen/CodeGenAction.h"
#include "llvm/IR/Module.h"

namespace subarch {

/// One parse gives both the IR that shows launches, and the declarations.
class HostAction : public clang::EmitLLVMOnlyAction {
public:
  explicit HostAction(bool SkipsDeviceCode)
      : SkipsDeviceCode(SkipsDeviceCode) {}

  /// Runs clang's \p Job in this process. It fails with clang's first error.
  /// With \p IsForNVCC, it takes some of what only nvcc would.
  static llvm::Error run(std::vector<std::string> Job,
                         std::unique_ptr<HostAction> Action, bool IsForNVCC);

protected:
  /// It is called only if there was no error.
  virtual void read(llvm::Module &M) = 0;
  const clang::FunctionDecl *declarationOf(const llvm::Function &F);

  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &Instance,
                    llvm::StringRef File) override;
  void EndSourceFileAction() override;

private:
  bool SkipsDeviceCode, IsForNVCC = false;
};

/// nvcc takes `k << <1, 1 >> > ()`, as some formatters leave it. This keeps the
/// length of \p Text.
std::string joinChevrons(std::string Text);

} // namespace subarch

#endif // SUBARCH_LIB_BACKEND_CLANG_HOSTACTION_H
