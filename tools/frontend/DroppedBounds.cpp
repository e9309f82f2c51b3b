//===- DroppedBounds.cpp - Bounds that clang drops for AMD ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// For AMD, the attribute launch_bounds leaves no trace in IR, and a bound of
// 1024 threads looks like none. Only the front end can see them, so this is a
// plugin of clang's, apart from the passes.
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/SourceMarks.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

static void markWidestBound(FunctionDecl &F) {
  constexpr unsigned Widest = 1024;
  ASTContext &Context = F.getASTContext();
  const auto *Bound = F.getAttr<AMDGPUFlatWorkGroupSizeAttr>();
  if (Bound && F.isThisDeclarationADefinition() && !F.isTemplated() &&
      Bound->getMax()->EvaluateKnownConstInt(Context) == Widest)
    F.addAttr(AnnotateAttr::CreateImplicit(Context, subarch::DeclaredBoundMark,
                                           nullptr, 0));
}

static void check(Decl *D) {
  if (isa<NamespaceDecl, LinkageSpecDecl>(D))
    llvm::for_each(cast<DeclContext>(D)->noload_decls(), check);
  FunctionDecl *F = D->getAsFunction();
  if (F)
    markWidestBound(*F);
  if (!F || !F->isThisDeclarationADefinition() || F->isTemplateInstantiation())
    return;
  const auto *Bound = F->getAttr<CUDALaunchBoundsAttr>();
  if (!Bound || F->hasAttr<AMDGPUFlatWorkGroupSizeAttr>() ||
      F->getASTContext().getSourceManager().isInSystemHeader(F->getLocation()))
    return;
  DiagnosticsEngine &Engine = F->getASTContext().getDiagnostics();
  Engine.Report(Bound->getLocation(),
                Engine.getCustomDiagID(
                    DiagnosticsEngine::Warning,
                    "clang drops this attribute for AMD's GPUs, so %0 has no "
                    "bound; write __launch_bounds__, which works for both "
                    "vendors"))
      << F;
}

namespace {

struct Checker : ASTConsumer {
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    llvm::for_each(Group, check);
    return true;
  }
};

struct DroppedBounds : PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<Checker>();
  }
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

} // namespace

static const FrontendPluginRegistry::Add<DroppedBounds>
    Registration("subarch-dropped-bounds", "warns of bounds that clang drops");
