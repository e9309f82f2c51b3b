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
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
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

/// Shows each file with its chevrons joined.
class ChevronJoiner : public vfs::ProxyFileSystem {
public:
  ChevronJoiner() : ProxyFileSystem(vfs::getRealFileSystem()) {}

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    auto Real = ProxyFileSystem::openFileForRead(Path);
    if (!Real)
      return Real;
    return std::make_unique<Joined>(std::move(*Real));
  }

private:
  struct Joined : vfs::File {
    explicit Joined(std::unique_ptr<vfs::File> Real) : Real(std::move(Real)) {}

    ErrorOr<vfs::Status> status() override { return Real->status(); }
    std::error_code close() override { return Real->close(); }
    ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name,
                                                     int64_t Size,
                                                     bool EndsInNull,
                                                     bool IsVolatile) override {
      auto Text = Real->getBuffer(Name, Size, EndsInNull, IsVolatile);
      if (!Text || !((*Text)->getBuffer().contains("<< <") ||
                     (*Text)->getBuffer().contains("<<<")))
        return Text;
      return MemoryBuffer::getMemBufferCopy(
          joinChevrons((*Text)->getBuffer().str()), Name);
    }

    std::unique_ptr<vfs::File> Real;
  };
};

} // namespace

std::string subarch::joinChevrons(std::string Text) {
  for (auto [Spaced, Joined] : {std::pair{"<< <", "<<< "}, {">> >", ">>> "}})
    for (size_t At = 0; (At = Text.find(Spaced, At)) != std::string::npos; ++At)
      if (!StringRef(Text).take_front(At).rtrim().ends_with("operator"))
        Text.replace(At, strlen(Joined), Joined);
  return Text;
}

/// Clang includes headers that nvcc does not, and a macro such as N would break
/// them. Those that configure a library must still reach it.
static void hideMacrosFromWrapper(clang::Preprocessor &PP) {
  std::string Before, After;
  for (StringRef Flag : make_first_range(PP.getPreprocessorOpts().Macros))
    if (std::string Name = Flag.substr(0, Flag.find_first_of("=(")).str();
        !Flag.starts_with("_") &&
        none_of(
            std::array{"CCCL", "CUB", "CUDA", "NDEBUG", "THRUST"},
            [&](StringRef Part) { return StringRef(Name).contains(Part); })) {
      Before += "#pragma push_macro(\"" + Name + "\")\n#undef " + Name + "\n";
      After += "#pragma pop_macro(\"" + Name + "\")\n";
    }
  constexpr StringLiteral Line =
      "#include \"__clang_cuda_runtime_wrapper.h\"\n";
  std::string Text = PP.getPredefines();
  if (size_t At = Text.find(Line); At != std::string::npos)
    PP.setPredefines(
        Text.replace(At, Line.size(), Before + Line.str() + After));
}

std::unique_ptr<clang::ASTConsumer>
HostAction::CreateASTConsumer(clang::CompilerInstance &Instance,
                              StringRef File) {
  nvcc::disguise(Instance.getPreprocessor());
  if (IsForNVCC)
    hideMacrosFromWrapper(Instance.getPreprocessor());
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
                      std::unique_ptr<HostAction> Action, bool IsForNVCC) {
  Action->IsForNVCC = IsForNVCC;
  // Clang 19 makes a target machine even to emit nothing.
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  // This would cost the declarations.
  erase(Job, "-clear-ast-before-backend");
  Job.emplace_back("-disable-llvm-passes");
  IntrusiveRefCntPtr<clang::FileManager> Files(new clang::FileManager(
      {}, IsForNVCC ? makeIntrusiveRefCnt<ChevronJoiner>()
                    : vfs::getRealFileSystem()));
  clang::tooling::ToolInvocation Parse(std::move(Job), std::move(Action),
                                       Files.get());
  FirstError Problem;
  Parse.setDiagnosticConsumer(&Problem);
  return Parse.run() ? Error::success() : createStringError(Problem.Text);
}
