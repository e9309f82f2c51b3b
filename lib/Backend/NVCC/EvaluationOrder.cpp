//===- EvaluationOrder.cpp - What C++ leaves to the compiler --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "EvaluationOrder.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"
#include <map>

using clang::Expr;
using clang::FunctionDecl;
using clang::Stmt;
using clang::VarDecl;
using llvm::dyn_cast;
using llvm::isa;

namespace {

/// The local variables that code reads and writes. Null stands for all memory
/// that a pointer or another function can reach.
struct Accesses {
  llvm::SmallPtrSet<const VarDecl *, 4> Read, Written;

  void add(const Accesses &Other) {
    Read.insert(Other.Read.begin(), Other.Read.end());
    Written.insert(Other.Written.begin(), Other.Written.end());
  }
  bool disturbs(const Accesses &Other) const {
    return any_of(Written, [&](const VarDecl *V) {
      return Other.Read.contains(V) || Other.Written.contains(V);
    });
  }
};

/// An operand on one line. All that a macro yields has one place, so this also
/// says what the operand does.
struct OpenOperand {
  const FunctionDecl *Parent;
  bool Loads;
  bool Stores = false;
  llvm::SmallPtrSet<const FunctionDecl *, 4> Callees;
  unsigned FirstColumn = 0, LastColumn = 0;

  void collect(const Stmt *S);
};

class OrderFinder {
public:
  /// What a call of \p F does to memory that is not its own.
  Accesses ofFunction(const FunctionDecl &F);
  bool isOpen(const llvm::Instruction &I,
              const subarch::nvcc::Declarations &Emitted) const;

private:
  enum Use { Reads, Writes };
  void findExposed(const Stmt *S, bool IsAccessed);
  void access(const Expr *Object, Use How, Accesses &Found);
  Accesses ofDestruction(clang::QualType T);
  Accesses of(const Stmt *S);
  void markOpen(const Stmt &Operand, bool IsValueUsed = true);

  const FunctionDecl *Current = nullptr;
  /// Locals that a pointer or a reference may write.
  llvm::SmallPtrSet<const VarDecl *, 32> Exposed;
  /// Functions that return a variable which a compiler may or may not copy.
  llvm::SmallPtrSet<const FunctionDecl *, 8> MayElideCopy;
  llvm::DenseMap<const FunctionDecl *, std::pair<bool, bool>> Summaries;
  /// By the file's last name and the line.
  std::map<std::pair<llvm::StringRef, unsigned>, std::vector<OpenOperand>> Open;
};

} // namespace

/// The operand of \p S that it is a part of, or the same object as; or null.
static const Expr *enclosingOf(const Stmt *S) {
  if (const auto *Parens = dyn_cast<clang::ParenExpr>(S))
    return Parens->getSubExpr();
  if (const auto *Member = dyn_cast<clang::MemberExpr>(S))
    return !Member->isArrow() &&
                   isa<clang::FieldDecl>(Member->getMemberDecl()) &&
                   !Member->getMemberDecl()->getType()->isReferenceType()
               ? Member->getBase()
               : nullptr;
  const auto *Element = dyn_cast<clang::ArraySubscriptExpr>(S);
  const auto *Cast =
      dyn_cast<clang::ImplicitCastExpr>(Element ? Element->getBase() : S);
  if (Cast && Cast->getCastKind() == clang::CK_ArrayToPointerDecay)
    return Element ? Cast : Cast->getSubExpr();
  return Cast && !Element && Cast->getCastKind() == clang::CK_NoOp
             ? Cast->getSubExpr()
             : nullptr;
}

static const VarDecl *variableOf(const Stmt *S) {
  const auto *Name = dyn_cast<clang::DeclRefExpr>(S);
  return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

/// The object that \p S assigns to or steps, or null.
static const Expr *targetOf(const Stmt &S) {
  if (const auto *Op = dyn_cast<clang::BinaryOperator>(&S))
    return Op->isAssignmentOp() ? Op->getLHS() : nullptr;
  if (const auto *Op = dyn_cast<clang::UnaryOperator>(&S))
    return Op->isIncrementDecrementOp() ? Op->getSubExpr() : nullptr;
  const auto *Call = dyn_cast<clang::CXXOperatorCallExpr>(&S);
  return Call && Call->isAssignmentOp() && Call->getDirectCallee() &&
                 Call->getDirectCallee()->isTrivial()
             ? Call->getArg(0)
             : nullptr;
}

static bool isLoad(const Stmt &S) {
  const auto *Cast = dyn_cast<clang::CastExpr>(&S);
  const auto *Copy = dyn_cast<clang::CXXConstructExpr>(&S);
  return (Cast && Cast->getCastKind() == clang::CK_LValueToRValue) ||
         (Copy && Copy->getConstructor()->isTrivial());
}

/// \p IsAccessed says that \p S is only loaded from or stored to.
void OrderFinder::findExposed(const Stmt *S, bool IsAccessed) {
  if (!S)
    return;
  if (const VarDecl *V = variableOf(S)) {
    if (!IsAccessed)
      Exposed.insert(V);
    return;
  }
  for (const Stmt *Child : S->children())
    findExposed(Child, isLoad(*S) || Child == targetOf(*S) ||
                           (IsAccessed && Child == enclosingOf(S)));
}

void OrderFinder::access(const Expr *Object, Use How, Accesses &Found) {
  const Expr *Whole = Object;
  while (const Expr *Larger = enclosingOf(Whole))
    Whole = Larger;
  const VarDecl *V = variableOf(Whole);
  const auto *Member = dyn_cast<clang::MemberExpr>(Whole);
  bool IsNew = isa<clang::CXXConstructorDecl>(Current) && Member &&
               isa<clang::CXXThisExpr>(Member->getBase()) &&
               !Member->getMemberDecl()->getType()->isReferenceType();
  if (IsNew || isa<clang::MaterializeTemporaryExpr>(Whole) ||
      (V && V->getType().isConstQualified() && !V->getType()->isRecordType()))
    return;
  bool IsLocal = V && V->hasLocalStorage() &&
                 !V->getType()->isReferenceType() &&
                 !llvm::cast<clang::DeclRefExpr>(Whole)
                      ->refersToEnclosingVariableOrCapture();
  auto &Set = How == Writes ? Found.Written : Found.Read;
  if (IsLocal)
    Set.insert(V);
  if (!IsLocal || Exposed.contains(V))
    Set.insert(nullptr);
}

void OpenOperand::collect(const Stmt *S) {
  if (!S)
    return;
  const auto *Call = dyn_cast<clang::CallExpr>(S);
  Stores |= targetOf(*S) || (Call && Call->getBuiltinCallee());
  if (Call && Call->getDirectCallee())
    Callees.insert(Call->getDirectCallee()->getCanonicalDecl());
  if (const auto *Construction = dyn_cast<clang::CXXConstructExpr>(S))
    Callees.insert(Construction->getConstructor()->getCanonicalDecl());
  if (const auto *Default = dyn_cast<clang::CXXDefaultArgExpr>(S))
    collect(Default->getExpr());
  // What such a call reaches is known only once the pointer is.
  Loads |= Call && !Call->getDirectCallee();
  for (const Stmt *Child : S->children())
    collect(Child);
}

void OrderFinder::markOpen(const Stmt &Operand, bool IsValueUsed) {
  const clang::SourceManager &Sources =
      Current->getASTContext().getSourceManager();
  clang::CharSourceRange Range =
      Sources.getExpansionRange(Operand.getSourceRange());
  clang::PresumedLoc First = Sources.getPresumedLoc(Range.getBegin()),
                     Last = Sources.getPresumedLoc(Range.getEnd());
  if (First.isInvalid() || Last.isInvalid() ||
      Sources.isInSystemHeader(Range.getBegin()))
    return;
  OpenOperand Part{Current->getCanonicalDecl(), IsValueUsed};
  Part.collect(&Operand);
  for (unsigned Line = First.getLine(); Line <= Last.getLine(); ++Line) {
    Part.FirstColumn = Line == First.getLine() ? First.getColumn() : 0;
    Part.LastColumn = Line == Last.getLine() ? Last.getColumn() : UINT_MAX;
    Open[{llvm::sys::path::filename(First.getFilename()), Line}].push_back(
        Part);
  }
}

/// Whether the children of \p S may be evaluated in any order.
static bool isUnordered(const Stmt &S) {
  if (const auto *Op = dyn_cast<clang::BinaryOperator>(&S))
    return !Op->isLogicalOp() && !Op->isCommaOp();
  if (const auto *Call = dyn_cast<clang::CXXOperatorCallExpr>(&S))
    return !llvm::is_contained({clang::OO_LessLess, clang::OO_GreaterGreater},
                               Call->getOperator());
  return isa<clang::CallExpr, clang::CXXConstructExpr, clang::CXXNewExpr,
             clang::ArraySubscriptExpr>(S);
}

Accesses OrderFinder::ofDestruction(clang::QualType T) {
  const clang::CXXRecordDecl *Class =
      T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->hasTrivialDestructor() ||
      !Class->getDestructor())
    return {};
  Accesses Found = ofFunction(*Class->getDestructor());
  for (const clang::CXXBaseSpecifier &Base : Class->bases())
    Found.add(ofDestruction(Base.getType()));
  for (const clang::FieldDecl *Field : Class->fields())
    Found.add(ofDestruction(Field->getType()));
  return Found;
}

Accesses OrderFinder::of(const Stmt *S) {
  if (!S || isa<clang::UnaryExprOrTypeTraitExpr>(S))
    return {};
  if (const auto *Default = dyn_cast<clang::CXXDefaultArgExpr>(S))
    return of(Default->getExpr());
  if (const auto *Region = dyn_cast<clang::CapturedStmt>(S)) {
    findExposed(Region->getCapturedStmt(), false);
    return of(Region->getCapturedStmt());
  }
  if (const auto *Default = dyn_cast<clang::CXXDefaultInitExpr>(S))
    return of(Default->getExpr());

  llvm::SmallVector<std::pair<const Stmt *, Accesses>, 4> Parts;
  const auto *Lambda = dyn_cast<clang::LambdaExpr>(S);
  for (const Stmt *Child : S->children())
    if (Child && !(Lambda && Child == Lambda->getBody()))
      Parts.emplace_back(Child, of(Child));
  // A launch's sizes come before its arguments, whose values prove nothing.
  const auto *Launch = dyn_cast<clang::CUDAKernelCallExpr>(S);
  const Stmt *Sizes = Launch ? Launch->getConfig() : nullptr;
  Accesses Found;
  for (const auto &[Child, Own] : Parts) {
    Found.add(Own);
    if (isUnordered(*S) && Child != Sizes)
      for (const auto &[Other, Theirs] : Parts)
        if (Other != Child && Other != Sizes &&
            (Own.disturbs(Theirs) || Theirs.disturbs(Own))) {
          markOpen(*Child,
                   /*IsValueUsed=*/!Launch || Child == Launch->getCallee());
          break;
        }
  }

  if (const auto *Return = dyn_cast<clang::ReturnStmt>(S);
      Return && Return->getNRVOCandidate())
    if (const auto *Copy = dyn_cast<clang::CXXConstructExpr>(
            Return->getRetValue()->IgnoreImplicit());
        Copy && Copy->getConstructor()->isUserProvided())
      MayElideCopy.insert(Current->getCanonicalDecl());

  const auto *Call = dyn_cast<clang::CallExpr>(S);
  const auto *Construction = dyn_cast<clang::CXXConstructExpr>(S);
  const Expr *Target = targetOf(*S);
  if (Target)
    access(Target, Writes, Found);
  if (isLoad(*S) || (Target && Call)) {
    for (const auto &Part : Parts)
      if (const auto *Object = dyn_cast<Expr>(Part.first);
          Object && Object->isGLValue())
        access(Object, Reads, Found);
  } else if (const FunctionDecl *Callee = Call ? Call->getDirectCallee()
                                          : Construction
                                              ? Construction->getConstructor()
                                              : nullptr) {
    Found.add(ofFunction(*Callee));
    if (MayElideCopy.contains(Callee->getCanonicalDecl()))
      markOpen(*S);
  } else if (const auto *Temporary = dyn_cast<clang::CXXBindTemporaryExpr>(S)) {
    Found.add(ofDestruction(Temporary->getType()));
  } else if (const auto *List = dyn_cast<clang::DeclStmt>(S)) {
    for (const clang::Decl *D : List->decls())
      if (const auto *V = dyn_cast<VarDecl>(D))
        Found.add(ofDestruction(V->getType()));
  } else if (isa<clang::CallExpr, clang::AsmStmt, clang::AtomicExpr,
                 clang::VAArgExpr, clang::CXXNewExpr, clang::CXXDeleteExpr>(
                 S)) {
    Found.Written.insert(nullptr);
  }
  return Found;
}

Accesses OrderFinder::ofFunction(const FunctionDecl &Callee) {
  const FunctionDecl *F = &Callee;
  const Stmt *Body = Callee.getBody(F);
  // While a function is being read, a call of it may do anything.
  if (Summaries.try_emplace(F, true, true).second && Body) {
    const FunctionDecl *Caller = std::exchange(Current, F);
    llvm::SmallVector<const Stmt *> Code = {Body};
    if (const auto *Constructor = dyn_cast<clang::CXXConstructorDecl>(F))
      for (const clang::CXXCtorInitializer *Member : Constructor->inits())
        Code.push_back(Member->getInit());
    for (const Stmt *S : Code)
      findExposed(S, false);
    Accesses All;
    for (const Stmt *S : Code)
      All.add(of(S));
    Current = Caller;
    Summaries[F] = {All.Read.contains(nullptr), All.Written.contains(nullptr)};
  }
  const auto *Method = dyn_cast<clang::CXXMethodDecl>(F);
  bool IsVirtual = Method && Method->isVirtual();
  auto [DoesRead, DoesWrite] = Summaries[F];
  Accesses Found;
  if (F->hasAttr<clang::ConstAttr>())
    return Found;
  if (DoesRead || IsVirtual)
    Found.Read.insert(nullptr);
  if ((DoesWrite || IsVirtual) && !F->hasAttr<clang::PureAttr>())
    Found.Written.insert(nullptr);
  return Found;
}

bool OrderFinder::isOpen(const llvm::Instruction &I,
                         const subarch::nvcc::Declarations &Emitted) const {
  const llvm::DILocation *At = I.getDebugLoc();
  auto Found = At ? Open.find({llvm::sys::path::filename(At->getFilename()),
                               At->getLine()})
                  : Open.end();
  if (Found == Open.end())
    return false;
  // An OpenMP region is a function with no declaration.
  const FunctionDecl *Parent = Emitted.lookup(I.getFunction());
  const auto *Call = dyn_cast<llvm::CallBase>(&I);
  const FunctionDecl *Callee =
      Call ? Emitted.lookup(Call->getCalledFunction()) : nullptr;
  return llvm::any_of(Found->second, [&](const OpenOperand &Part) {
    if (At->getColumn() < Part.FirstColumn ||
        At->getColumn() > Part.LastColumn ||
        (Parent && Parent->getCanonicalDecl() != Part.Parent))
      return false;
    if (isa<llvm::LoadInst>(I))
      return Part.Loads;
    if (isa<llvm::StoreInst>(I))
      return Part.Stores;
    if (isa<llvm::MemIntrinsic>(I))
      return Part.Loads || Part.Stores;
    return !Callee || Part.Callees.contains(Callee->getCanonicalDecl());
  });
}

/// Leaves the optimizer no knowledge of what \p I yields or writes.
static void hide(llvm::Instruction &I) {
  llvm::IRBuilder<> B(&I);
  llvm::FunctionCallee Unknown = I.getModule()->getOrInsertFunction(
      "subarch.unknown", B.getPtrTy(), B.getPtrTy());
  if (auto *Load = dyn_cast<llvm::LoadInst>(&I)) {
    Load->setVolatile(true);
  } else if (isa<llvm::StoreInst, llvm::MemIntrinsic>(I)) {
    B.SetInsertPoint(I.getNextNode());
    B.CreateCall(Unknown, I.getOperand(isa<llvm::StoreInst>(I)));
  } else if (auto *Call = dyn_cast<llvm::CallBase>(&I);
             Call && Call->getCalledFunction() &&
             !Call->getCalledFunction()->isDeclaration()) {
    Call->setCalledOperand(B.CreateCall(Unknown, Call->getCalledOperand()));
  }
}

void subarch::nvcc::hideOpenOrders(const Declarations &Emitted,
                                   llvm::Module &M) {
  OrderFinder Finder;
  for (const FunctionDecl *F : llvm::make_second_range(Emitted))
    Finder.ofFunction(*F);
  std::vector<llvm::Instruction *> Open;
  for (llvm::Function &F : M)
    for (llvm::Instruction &I : llvm::instructions(F))
      // No declaration stands for the code that initializes a variable.
      if (F.getName().starts_with("__cxx_global_var_init") ||
          Finder.isOpen(I, Emitted))
        Open.push_back(&I);
  for (llvm::Instruction *I : Open)
    hide(*I);
}
