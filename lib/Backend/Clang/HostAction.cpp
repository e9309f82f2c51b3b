//===- HostAction.cpp - Parsing a source's host code ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostAction.h"
#include "Backend/NVCC/Disguise.h"
#include "FirstError.h"
#include "clang/AST/Attr.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace subarch;

namespace {

/// Device code costs time, and has most of what only nvcc accepts.
class DeviceCodeSkipper : public clang::ASTConsumer {
public:
  bool shouldSkipFunctionBody(clang::Decl *D) override {
    clang::FunctionDecl *F = D->getAsFunction();
    if (F && F->hasAttr<clang::CUDAGlobalAttr>()) {
      Kernels.push_back(F);
      return true;
    }
    return F && F->hasAttr<clang::CUDADeviceAttr>() &&
           !F->hasAttr<clang::CUDAHostAttr>();
  }
  /// A kernel needs some body, or it would get no stub.
  bool HandleTopLevelDecl(clang::DeclGroupRef) override {
    erase_if(Kernels, [](clang::FunctionDecl *F) {
      if (!F->hasSkippedBody())
        return false;
      F->setHasSkippedBody(false);
      F->setBody(clang::CompoundStmt::Create(
          F->getASTContext(), {}, {}, F->getLocation(), F->getLocation()));
      return true;
    });
    return true;
  }

private:
  std::vector<clang::FunctionDecl *> Kernels;
};

} // namespace

std::unique_ptr<clang::ASTConsumer>
HostAction::CreateASTConsumer(clang::CompilerInstance &Instance,
                              StringRef File) {
  nvcc::disguise(Instance.getPreprocessor());
  if (!SkipsDeviceCode)
    return EmitLLVMOnlyAction::CreateASTConsumer(Instance, File);
  Instance.getFrontendOpts().SkipFunctionBodies = true;
  std::vector<std::unique_ptr<clang::ASTConsumer>> Both;
  Both.push_back(std::make_unique<DeviceCodeSkipper>());
  Both.push_back(EmitLLVMOnlyAction::CreateASTConsumer(Instance, File));
  return std::make_unique<clang::MultiplexConsumer>(std::move(Both));
}

void HostAction::EndSourceFileAction() {
  clang::CompilerInstance &Instance = getCompilerInstance();
  if (Instance.hasASTConsumer() &&
      !Instance.getDiagnostics().hasErrorOccurred()) {
    EmitLLVMOnlyAction::EndSourceFileAction();
    read(*takeModule());
  }
}

const clang::FunctionDecl *HostAction::declarationOf(const Function &F) {
  return dyn_cast_or_null<clang::FunctionDecl>(
      getCodeGenerator()->GetDeclForMangledName(F.getName()));
}

Error HostAction::run(std::vector<std::string> Job,
                      std::unique_ptr<HostAction> Action) {
  // Clang 19 makes a target machine even to emit nothing.
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  // This would cost the declarations.
  erase(Job, "-clear-ast-before-backend");
  Job.emplace_back("-disable-llvm-passes");
  IntrusiveRefCntPtr<clang::FileManager> Files(new clang::FileManager({}));
  clang::tooling::ToolInvocation Parse(std::move(Job), std::move(Action),
                                       Files.get());
  FirstError Problem;
  Parse.setDiagnosticConsumer(&Problem);
  return Parse.run() ? Error::success() : createStringError(Problem.Text);
}
