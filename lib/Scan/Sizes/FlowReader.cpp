//===- FlowReader.cpp - Reading a source's SizeFlow -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FlowReader.h"
#include "FormulaReader.h"
#include "Scan/Settings.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace subarch;
using namespace subarch::scan;

namespace {

class FlowReader {
public:
  FlowReader(ASTContext &AST, const llvm::StringMap<std::string> &Kernels,
             StringRef Source)
      : AST(AST), Formulas(AST, Kernels), Kernels(Kernels), Source(Source) {}

  void read(const FunctionDecl &F);

  SizeFlow Flow;
  llvm::StringSet<> Defined;

private:
  std::string keyOf(const FunctionDecl &F) {
    return Formulas.symbolOf(F) +
           (F.isExternallyVisible() ? "" : " " + Source.str());
  }
  bool isProjects(const FunctionDecl &F) const {
    return !AST.getSourceManager().isInSystemHeader(F.getLocation());
  }
  bool readLaunch(const FunctionDecl &F, const FunctionBody::Call &At);
  void readCall(const FunctionDecl &F, const FunctionBody::Call &At);

  ASTContext &AST;
  FormulaReader Formulas;
  const llvm::StringMap<std::string> &Kernels;
  StringRef Source;
};

} // namespace

/// Returns whether \p At launches, or sets a kernel's limit.
bool FlowReader::readLaunch(const FunctionDecl &F,
                            const FunctionBody::Call &At) {
  const CallExpr &Call = *At.Node;
  StringRef Name = calleeName(Call);
  bool IsRuntime = Name.consume_front("cuda") || Name.consume_front("hip");
  Name.consume_back("_ptsz");
  const Expr *Kernel = nullptr;
  SmallVector<std::pair<const Expr *, FieldPath>> Sizes;
  if (auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(&Call);
      Chevrons && Chevrons->getConfig() &&
      Chevrons->getConfig()->getNumArgs() > 2) {
    Kernel = Call.getCallee();
    for (unsigned Index : {0, 1, 2})
      Sizes.push_back({Chevrons->getConfig()->getArg(Index), {}});
  } else if (!IsRuntime || Call.getNumArgs() < 2) {
    return false;
  } else if ((Name == "LaunchKernel" || Name == "LaunchCooperativeKernel") &&
             Call.getNumArgs() > 4) {
    Kernel = Call.getArg(0);
    for (unsigned Index : {1, 2, 4})
      Sizes.push_back({Call.getArg(Index), {}});
  } else if (Name.starts_with("LaunchKernelEx")) {
    Kernel = Call.getArg(1);
    for (StringRef Field : {"gridDim", "blockDim", "dynamicSmemBytes"})
      Sizes.push_back({Call.getArg(0), {Field}});
  } else if (Name == "FuncSetAttribute" && Call.getNumArgs() == 3) {
    Kernel = Call.getArg(0);
    if (!StringRef(textOf(*Call.getArg(1), AST)).contains("Carveout"))
      Sizes.push_back({Call.getArg(2), {}});
  }
  if (Sizes.empty())
    return false;

  SizedLaunch L{keyOf(F), placeOf(Call.getBeginLoc(), AST.getSourceManager()),
                Formulas.read(F, At, *Kernel, {})};
  for (const auto &[Shape, Path] : ArrayRef(Sizes).drop_back())
    for (StringRef Axis : {"x", "y", "z"}) {
      FieldPath Whole = Path;
      Whole.push_back(Axis);
      L.Sizes.push_back(Formulas.read(F, At, *Shape, Whole));
    }
  L.Sizes.push_back(
      Formulas.read(F, At, *Sizes.back().first, Sizes.back().second));
  L.IsConditional = !At.Conditions.empty();
  (Sizes.size() > 1 ? Flow.Launches : Flow.OptIns).push_back(std::move(L));
  return true;
}

/// The integers and functions in a \p T, if it is no large structure.
static void addPaths(QualType T, const FieldPath &At,
                     SmallVectorImpl<FieldPath> &Paths) {
  constexpr unsigned MaxDepth = 2, MaxFields = 8;
  T = T.getNonReferenceType();
  if (T->isIntegerType() || (At.empty() && T->isFunctionPointerType()))
    return Paths.push_back(At);
  const RecordDecl *Record = T->getAsRecordDecl();
  if (!Record || At.size() == MaxDepth ||
      llvm::range_size(Record->fields()) > MaxFields)
    return;
  for (const FieldDecl *Field : Record->fields()) {
    FieldPath Longer = At;
    Longer.push_back(Field->getName());
    addPaths(Field->getType(), Longer, Paths);
  }
}

void FlowReader::readCall(const FunctionDecl &F, const FunctionBody::Call &At) {
  const FunctionDecl *Callee = At.Node->getDirectCallee();
  if (!Callee || !isProjects(*Callee) || isa<CXXOperatorCallExpr>(At.Node) ||
      Callee->isDependentContext())
    return;
  SizedCall Call{"", "",
                 placeOf(At.Node->getBeginLoc(), AST.getSourceManager())};
  bool HasNumbers = false;
  for (auto [Index, Argument] :
       enumerate(ArrayRef(At.Node->getArgs(), At.Node->getNumArgs()))) {
    SmallVector<FieldPath> Paths;
    addPaths(Argument->getType(), {}, Paths);
    HasNumbers |= !Paths.empty();
    // Whoever gets it calls it, with sizes that are out of sight.
    if (auto *Named = dyn_cast<DeclRefExpr>(&bare(*Argument)))
      if (auto *Passed = dyn_cast<FunctionDecl>(Named->getDecl());
          Passed && !Passed->hasAttr<CUDAGlobalAttr>())
        Flow.Calls.push_back({keyOf(F), keyOf(*Passed), Call.Place});
    if (Argument->getType()->isRecordType()) {
      HasNumbers = true;
      Call.Keys.push_back(llvm::utostr(Index) + ".()");
      Call.Arguments.push_back(Formulas.readSizesOf(F, *Argument));
    }
    for (const FieldPath &Path : Paths)
      if (SizeFormula Value = Formulas.read(F, At, *Argument, Path);
          Value.Kind != SizeFormula::Trusted) {
        Call.Keys.push_back(llvm::utostr(Index) +
                            (Path.empty() ? "" : "." + llvm::join(Path, ".")));
        Call.Arguments.push_back(std::move(Value));
      }
  }
  if (!HasNumbers)
    return;
  std::tie(Call.Function, Call.Callee) = std::pair(keyOf(F), keyOf(*Callee));
  Flow.Calls.push_back(std::move(Call));
}

void FlowReader::read(const FunctionDecl &F) {
  if (!F.hasBody() || !isProjects(F) || isLambdaCallOperator(&F))
    return;
  if (F.hasAttr<CUDAGlobalAttr>())
    return findHazards(F, Kernels.lookup(Formulas.symbolOf(F)), Flow.Hazards);
  if (Defined.insert(keyOf(F)).second)
    for (const FunctionBody::Call &At : Formulas.bodyOf(F).Calls)
      if (!readLaunch(F, At))
        readCall(F, At);
}

/// Drops the calls that can lead to no launch, here or in another source.
static void dropIdleCalls(SizeFlow &Flow, const llvm::StringSet<> &Defined) {
  llvm::StringSet<> Leading;
  for (const SizedLaunch &L : Flow.Launches)
    Leading.insert(L.Function);
  auto Leads = [&](const SizedCall &Call) {
    return Leading.contains(Call.Callee) || !Defined.contains(Call.Callee);
  };
  for (bool Grew = true; std::exchange(Grew, false);)
    for (const SizedCall &Call : Flow.Calls)
      Grew |= Leads(Call) && Leading.insert(Call.Function).second;
  llvm::erase_if(Flow.Calls, std::not_fn(Leads));
}

SizeFlow scan::readSizeFlow(ArrayRef<const FunctionDecl *> Functions,
                            const llvm::StringMap<std::string> &Kernels,
                            StringRef Source) {
  if (Functions.empty())
    return {};
  FlowReader Reader(Functions.front()->getASTContext(), Kernels, Source);
  for (const FunctionDecl *F : Functions)
    Reader.read(F->getDefinition() ? *F->getDefinition() : *F);
  dropIdleCalls(Reader.Flow, Reader.Defined);
  return std::move(Reader.Flow);
}
