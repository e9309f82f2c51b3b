//===- Configurations.cpp - What another build could launch ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Configurations.h"
#include "subarch/Support/Spelling.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::scan;
using clang::Decl;
using clang::Expr;
using clang::FunctionDecl;
using clang::NamedDecl;
using clang::SourceManager;
using clang::Stmt;

namespace {

/// A value that is given to something, and the tests that lead there.
struct Flow {
  const Stmt *Value;
  const FunctionDecl *In;
  SmallVector<const Stmt *, 2> Tests;
  /// The call, assignment or declaration that it is a part of.
  clang::SourceRange Whole;
};

/// Where a kernel is named. Without a launch, its address is taken.
struct Reference {
  std::string Name;
  clang::SourceLocation At;
  const FunctionDecl *In;
  const clang::CUDAKernelCallExpr *Launch;
  SmallVector<const Stmt *, 2> Tests;
};

/// Lists, for the project's own code, what flows into each declaration.
class Indexer : public clang::RecursiveASTVisitor<Indexer> {
public:
  explicit Indexer(const SourceManager &Sources) : Sources(Sources) {}
  bool shouldVisitTemplateInstantiations() const { return true; }
  bool shouldVisitImplicitCode() const { return true; }

  bool TraverseDecl(Decl *D);
  bool dataTraverseStmtPre(Stmt *S);
  bool dataTraverseStmtPost(Stmt *S);
  bool VisitValueDecl(clang::ValueDecl *D);
  bool VisitTypedefNameDecl(clang::TypedefNameDecl *D) {
    TypeNames[D->getName()].push_back(D);
    return true;
  }
  bool VisitExpr(Expr *E);

  DenseMap<const Decl *, std::vector<Flow>> Flows;
  std::vector<Reference> References;
  /// What sizes the launches that take their kernel as a pointer.
  std::vector<Flow> PointerLaunches;
  StringMap<std::vector<const NamedDecl *>> TypeNames;
  std::vector<const FunctionDecl *> Kernels;

private:
  void add(const Decl *To, const Stmt *Value);
  void addArguments(const FunctionDecl *Callee,
                    ArrayRef<const Expr *> Arguments);

  const SourceManager &Sources;
  const FunctionDecl *Current = nullptr;
  SmallVector<const Stmt *, 2> Tests;
  /// Of the node that is being visited.
  clang::SourceRange Whole;
  DenseMap<const Expr *, const clang::CUDAKernelCallExpr *> Launches;
};

/// Follows values back to where they come from.
class Tracer {
public:
  Tracer(const Indexer &Index, const Settings &Build,
         const SourceManager &Sources, ArrayRef<const Decl *> Emitted);

  bool isCompiled(const FunctionDecl *F) const {
    return !F || Compiled.contains(F->getCanonicalDecl());
  }
  /// Why another build may give one of \p Sizes another value, or "".
  std::string whyOpen(ArrayRef<Flow> Sizes);

private:
  std::string visit(const Stmt &S);
  std::string visit(const NamedDecl &D);
  std::string visitText(clang::SourceRange Range);
  std::string follow(const Flow &F);

  const Indexer &Index;
  const Settings &Build;
  const SourceManager &Sources;
  DenseSet<const Decl *> Compiled;
  SetVector<PointerUnion<const Stmt *, const NamedDecl *>> Pending;
};

} // namespace

static const Stmt *testOf(const Stmt &S) {
  if (auto *If = dyn_cast<clang::IfStmt>(&S))
    return If->getCond();
  if (auto *Switch = dyn_cast<clang::SwitchStmt>(&S))
    return Switch->getCond();
  if (auto *For = dyn_cast<clang::ForStmt>(&S))
    return For->getCond();
  auto *While = dyn_cast<clang::WhileStmt>(&S);
  return While ? While->getCond() : nullptr;
}

static const NamedDecl *declarationOf(const Stmt &S) {
  if (auto *Name = dyn_cast<clang::DeclRefExpr>(&S))
    return Name->getDecl();
  if (auto *Construction = dyn_cast<clang::CXXConstructExpr>(&S))
    return Construction->getConstructor();
  auto *Member = dyn_cast<clang::MemberExpr>(&S);
  return Member ? Member->getMemberDecl() : nullptr;
}

static bool isKernel(const NamedDecl *D) {
  const FunctionDecl *F = D ? D->getUnderlyingDecl()->getAsFunction() : nullptr;
  return F && F->hasAttr<clang::CUDAGlobalAttr>();
}

/// The variable that an assignment to \p Target changes; or else the field.
static const Decl *rootOf(const Expr *Target) {
  const Decl *Root = nullptr;
  for (const Stmt *S = Target; S;
       S = S->children().empty() ? nullptr : *S->child_begin())
    if (const Decl *Named = declarationOf(*S))
      Root = Named;
  return Root;
}

void Indexer::add(const Decl *To, const Stmt *Value) {
  if (To && Value)
    Flows[To->getCanonicalDecl()].push_back({Value, Current, Tests, Whole});
}

void Indexer::addArguments(const FunctionDecl *Callee,
                           ArrayRef<const Expr *> Arguments) {
  Callee = Callee ? Callee->getDefinition() : nullptr;
  if (!Callee)
    return;
  // An operator's object is among its arguments.
  if (isa<clang::CXXMethodDecl>(Callee))
    Arguments = Arguments.take_back(Callee->getNumParams());
  for (auto [Parameter, Argument] : zip(Callee->parameters(), Arguments)) {
    add(Parameter, Argument);
    if (clang::QualType T = Parameter->getType();
        !T->getPointeeType().isNull() &&
        !T->getPointeeType().isConstQualified())
      add(rootOf(Argument), Callee->getBody());
  }
}

bool Indexer::TraverseDecl(Decl *D) {
  if (!D || (!isa<clang::TranslationUnitDecl>(D) &&
             Sources.isInSystemHeader(D->getLocation())))
    return true;
  const FunctionDecl *Outer = Current;
  if (auto *F = dyn_cast<FunctionDecl>(D))
    Current = F;
  RecursiveASTVisitor::TraverseDecl(D);
  Current = Outer;
  return true;
}

bool Indexer::dataTraverseStmtPre(Stmt *S) {
  if (const Stmt *Test = testOf(*S))
    Tests.push_back(Test);
  return true;
}

bool Indexer::dataTraverseStmtPost(Stmt *S) {
  if (testOf(*S))
    Tests.pop_back();
  return true;
}

bool Indexer::VisitValueDecl(clang::ValueDecl *D) {
  Whole = isa<FunctionDecl>(D) ? clang::SourceRange() : D->getSourceRange();
  if (isKernel(D))
    Kernels.push_back(D->getAsFunction());
  if (auto *Variable = dyn_cast<clang::VarDecl>(D);
      Variable && Variable->hasInit())
    Flows[D->getCanonicalDecl()].push_back(
        {Variable->getInit(), Current, {}, Whole});
  else if (auto *Field = dyn_cast<clang::FieldDecl>(D))
    add(D, Field->getInClassInitializer());
  else if (auto *Enumerator = dyn_cast<clang::EnumConstantDecl>(D))
    add(D, Enumerator->getInitExpr());
  else if (auto *Constructor = dyn_cast<clang::CXXConstructorDecl>(D))
    for (const clang::CXXCtorInitializer *Each : Constructor->inits())
      add(Each->getAnyMember(), Each->getInit());
  return true;
}

bool Indexer::VisitExpr(Expr *E) {
  Whole = E->getSourceRange();
  auto *Call = dyn_cast<clang::CallExpr>(E);
  auto *Set = dyn_cast<clang::OverloadExpr>(E);
  if (auto *Launch = dyn_cast<clang::CUDAKernelCallExpr>(E)) {
    const Expr *Callee = Launch->getCallee()->IgnoreParenImpCasts();
    Launches[Callee] = Launch;
    if (!isa<clang::OverloadExpr>(Callee) && !isKernel(declarationOf(*Callee)))
      PointerLaunches.push_back({Launch->getConfig(), Current, {}, Whole});
  } else if (auto *Assignment = dyn_cast<clang::BinaryOperator>(E)) {
    if (Assignment->isAssignmentOp())
      add(rootOf(Assignment->getLHS()), Assignment->getRHS());
  } else if (auto *Operator = dyn_cast<clang::CXXOperatorCallExpr>(E);
             Operator && Operator->isAssignmentOp()) {
    add(rootOf(Operator->getArg(0)), Operator->getArg(1));
  } else if (const FunctionDecl *Callee =
                 Call ? Call->getDirectCallee() : nullptr) {
    addArguments(Callee, {Call->getArgs(), Call->getNumArgs()});
    if (Callee->getIdentifier() && Callee->getName().contains("Launch") &&
        Callee->getName().contains("Kernel"))
      for (const Expr *Argument : Call->arguments())
        if (Argument->getType()->isRecordType() ||
            (Argument->getType()->isPointerType() &&
             StringRef(Argument->getType().getAsString()).contains("Config")))
          PointerLaunches.push_back({Argument, Current, {}, Whole});
  } else if (auto *Construction = dyn_cast<clang::CXXConstructExpr>(E)) {
    addArguments(Construction->getConstructor(),
                 {Construction->getArgs(), Construction->getNumArgs()});
  } else if (Set ? any_of(Set->decls(), isKernel)
                 : isKernel(declarationOf(*E))) {
    References.push_back({Set ? Set->getName().getAsString()
                              : declarationOf(*E)->getNameAsString(),
                          E->getExprLoc(), Current, Launches.lookup(E), Tests});
  }
  return true;
}

Tracer::Tracer(const Indexer &Index, const Settings &Build,
               const SourceManager &Sources, ArrayRef<const Decl *> Emitted)
    : Index(Index), Build(Build), Sources(Sources) {
  for (const Decl *D : Emitted) {
    Compiled.insert(D->getCanonicalDecl());
    if (const FunctionDecl *F = D->getAsFunction())
      if (const FunctionDecl *Pattern = F->getTemplateInstantiationPattern())
        Compiled.insert(Pattern->getCanonicalDecl());
  }
}

std::string Tracer::follow(const Flow &F) {
  Pending.insert(F.Value);
  for (const Stmt *Test : F.Tests)
    Pending.insert(Test);
  return Build.skipsWithin(F.Whole) ? "a skipped branch" : "";
}

static std::string describeMacro(StringRef Name) {
  return "the macro " + quote(Name) + ", which another build may set";
}

/// For types, whose parts are no expressions.
std::string Tracer::visitText(clang::SourceRange Range) {
  for (StringRef Name : Build.namesIn(Range)) {
    if (Build.isOpen(Name))
      return describeMacro(Name);
    for (const NamedDecl *Type : Index.TypeNames.lookup(Name))
      Pending.insert(Type);
  }
  return Build.skipsWithin(Range) ? "a skipped branch" : "";
}

std::string Tracer::visit(const Stmt &S) {
  // A macro that only passes its argument on has no say in the value.
  if (S.children().empty())
    if (StringRef Macro = Build.macroBehind(S.getBeginLoc()); !Macro.empty())
      return describeMacro(Macro);
  const NamedDecl *Named = declarationOf(S);
  auto *Size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(&S);
  if (isa<clang::SubstNonTypeTemplateParmExpr>(S) ||
      isa_and_nonnull<clang::NonTypeTemplateParmDecl>(Named) ||
      isa<clang::DependentScopeDeclRefExpr>(S) ||
      (Size && Size->isValueDependent()))
    return "a template's parameter";
  if (Named)
    Pending.insert(Named);
  if (auto *Default = dyn_cast<clang::CXXDefaultArgExpr>(&S))
    Pending.insert(Default->getExpr());
  for (const Stmt *Child : S.children())
    if (Child)
      Pending.insert(Child);
  auto *Name = dyn_cast<clang::DeclRefExpr>(&S);
  return Size || (Name &&
                  (Name->hasQualifier() || Name->hasExplicitTemplateArgs()))
             ? visitText(S.getSourceRange())
             : "";
}

std::string Tracer::visit(const NamedDecl &D) {
  if (Sources.isInSystemHeader(D.getLocation()))
    return "";
  // A skipped branch may set a variable, or call a parameter's function.
  auto *Owner = dyn_cast_or_null<FunctionDecl>(D.getParentFunctionOrMethod());
  auto IsSkipped = [&](const NamedDecl &Named, const FunctionDecl *Within) {
    auto Found = Build.skipped().find(Named.getNameAsString());
    return Found != Build.skipped().end() &&
           any_of(Found->second, [&](clang::SourceLocation At) {
             return !Within ||
                    Sources.isPointWithin(
                        At, Sources.getExpansionLoc(Within->getBeginLoc()),
                        Sources.getExpansionLoc(Within->getEndLoc()));
           });
  };
  const FunctionDecl *Function = D.getAsFunction();
  for (const NamedDecl *Named :
       {&D, static_cast<const NamedDecl *>(
                isa<clang::ParmVarDecl>(D) ? Owner : nullptr)})
    if (Named && !isa<clang::CXXConstructorDecl>(Named) &&
        IsSkipped(*Named, Named == &D ? Owner : nullptr))
      return quote(Named->getNameAsString()) + ", which a skipped branch names";
  if (isa<clang::TypedefNameDecl>(D))
    return visitText(D.getSourceRange());
  // An enumerator may count on from those before it.
  if (auto *Enumerator = dyn_cast<clang::EnumConstantDecl>(&D);
      Enumerator && !Enumerator->getInitExpr())
    return visitText(cast<Decl>(D.getDeclContext())->getSourceRange());
  if (const Stmt *Body = Function ? Function->getBody() : nullptr) {
    if (Build.skipsWithin(Body->getSourceRange()))
      return quote(D.getNameAsString()) + ", which has a skipped branch";
    Pending.insert(Body);
  }
  auto Found = Index.Flows.find(D.getCanonicalDecl());
  for (const Flow &F : Found == Index.Flows.end() ? ArrayRef<Flow>()
                                                  : ArrayRef(Found->second)) {
    if (isa<clang::ParmVarDecl>(D) && !isCompiled(F.In) && isCompiled(Owner) &&
        !F.In->isConstexpr())
      return "a call in " + quote(F.In->getNameAsString()) +
             ", which nothing calls";
    if (std::string Cause = follow(F); !Cause.empty())
      return Cause;
  }
  return "";
}

std::string Tracer::whyOpen(ArrayRef<Flow> Sizes) {
  Pending.clear();
  for (const Flow &F : Sizes)
    if (std::string Cause = follow(F); !Cause.empty())
      return Cause;
  for (size_t Next = 0; Next < Pending.size(); ++Next) {
    auto Node = Pending[Next];
    std::string Cause = isa<const Stmt *>(Node)
                            ? visit(*cast<const Stmt *>(Node))
                            : visit(*cast<const NamedDecl *>(Node));
    if (!Cause.empty())
      return Cause;
  }
  return "";
}

std::vector<KernelMention> scan::findMentions(clang::ASTContext &Context,
                                              const Settings &Build,
                                              ArrayRef<const Decl *> Emitted) {
  const SourceManager &Sources = Context.getSourceManager();
  Indexer Index(Sources);
  Index.TraverseAST(Context);
  Tracer Values(Index, Build, Sources, Emitted);
  std::string ForPointers = Values.whyOpen(Index.PointerLaunches);
  if (ForPointers.empty() && Build.skipped().contains("<<<"))
    ForPointers = "a launch in a skipped branch";

  // Launches on one line, as from one macro, look like one in the debug lines.
  DenseMap<std::pair<clang::FileID, unsigned>, DenseSet<clang::SourceLocation>>
      OnLine;
  auto LineOf = [&](const Reference &R) {
    return std::pair(Sources.getFileID(Sources.getExpansionLoc(R.At)),
                     Sources.getExpansionLineNumber(R.At));
  };
  for (const Reference &R : Index.References)
    OnLine[LineOf(R)].insert(R.At);

  std::map<std::pair<SourcePlace, std::string>, KernelMention> Found;
  auto MentionAt = [&](clang::SourceLocation At,
                       const std::string &Name) -> KernelMention & {
    SourcePlace Place = placeOf(At, Sources);
    return Found.try_emplace({Place, Name}, KernelMention{Name, Place})
        .first->second;
  };
  for (const Reference &R : Index.References) {
    KernelMention &Mention = MentionAt(R.At, R.Name);
    Mention.IsLaunch |= R.Launch != nullptr;
    Mention.IsCompiled |= Values.isCompiled(R.In);
    if (!Mention.Refusal.empty())
      continue;
    std::string Cause = ForPointers;
    if (const clang::CallExpr *Sizes =
            R.Launch ? R.Launch->getConfig() : nullptr) {
      constexpr unsigned BlockArgument = 1;
      Flow Block{Sizes->getArg(BlockArgument), R.In, R.Tests,
                 Sizes->getSourceRange()};
      if (OnLine[LineOf(R)].size() == 1)
        Block.Tests.clear();
      Cause = Values.whyOpen(Block);
    }
    // No skipped branch shows a name that a macro pastes together.
    if (Cause.empty() &&
        Sources.isWrittenInScratchSpace(Sources.getSpellingLoc(R.At)) &&
        Build.skipped().contains("<<<"))
      Cause = "a launch in a skipped branch";
    if (!Cause.empty())
      Mention.Refusal =
          "the block at " + Mention.Place.str() + " depends on " + Cause;
  }
  for (const FunctionDecl *Kernel : Index.Kernels)
    if (clang::SourceRange Head(Kernel->getBeginLoc(), Kernel->getLocation());
        Build.skipped().contains("__launch_bounds__") &&
        (Build.skipsWithin(Head) ||
         any_of(Build.namesIn(Head),
                [&](StringRef Name) { return Build.isOpen(Name); }))) {
      KernelMention &Mention =
          MentionAt(Kernel->getLocation(), Kernel->getNameAsString());
      Mention.IsCompiled = true;
      Mention.Refusal = "another build may declare one";
    }
  std::vector<KernelMention> Mentions;
  append_range(Mentions, make_second_range(Found));
  return Mentions;
}
