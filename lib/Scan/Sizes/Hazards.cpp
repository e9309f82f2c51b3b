//===- Hazards.cpp - Device code that sizes can break ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FlowReader.h"
#include "FunctionBody.h"
#include "Scan/Settings.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;
using namespace subarch;
using namespace subarch::scan;

namespace {

class HazardFinder {
public:
  HazardFinder(const FunctionDecl &Kernel, StringRef Symbol,
               std::vector<Hazard> &Found)
      : AST(Kernel.getASTContext()), Symbol(Symbol), Found(Found) {
    Reached.insert(&Kernel);
  }

  void run() {
    for (size_t Next = 0; Next < Reached.size(); ++Next)
      visit(Reached[Next]->getBody(), /*MayBeWave32=*/false);
  }

private:
  unsigned bitsOf(const Expr &E) const {
    return !E.isInstantiationDependent() && E.getType()->isIntegerType()
               ? AST.getIntWidth(E.getType())
               : 0;
  }
  Hazard at(const Expr &E, Hazard::Type Kind) const {
    return {Kind, Symbol.str(),
            placeOf(E.getBeginLoc(), AST.getSourceManager()), textOf(E, AST)};
  }
  bool isBlockIndex(const Expr &E) const;
  void findProduct(const Expr &E, bool FollowsVariables, bool IsSigned);
  void visit(const Stmt *S, bool MayBeWave32);

  const ASTContext &AST;
  StringRef Symbol;
  std::vector<Hazard> &Found;
  llvm::SetVector<const FunctionDecl *> Reached;
};

} // namespace

/// What a local variable starts as, or null.
static const Expr *initialOf(const Expr &E) {
  auto *Named = dyn_cast<DeclRefExpr>(&bare(E));
  auto *V = Named ? dyn_cast<VarDecl>(Named->getDecl()) : nullptr;
  return V && V->isLocalVarDecl() && !V->getType()->isReferenceType()
             ? V->getInit()
             : nullptr;
}

bool HazardFinder::isBlockIndex(const Expr &E) const {
  const Expr *Initial = initialOf(E);
  return textOf(Initial ? *Initial : E, AST) == "blockIdx.x";
}

/// Notes a product of blockIdx.x among the terms of the 32-bit \p E.
void HazardFinder::findProduct(const Expr &E, bool FollowsVariables,
                               bool IsSigned) {
  const Expr &Node = bare(E);
  if (bitsOf(Node) != 32)
    return;
  IsSigned |= E.getType()->isSignedIntegerType() ||
              Node.getType()->isSignedIntegerType();
  if (const Expr *Initial = FollowsVariables ? initialOf(Node) : nullptr)
    return findProduct(*Initial, /*FollowsVariables=*/false, IsSigned);
  auto *Binary = dyn_cast<BinaryOperator>(&Node);
  if (!Binary)
    return;
  for (auto [Side, Other] : {std::pair{Binary->getLHS(), Binary->getRHS()},
                             {Binary->getRHS(), Binary->getLHS()}}) {
    std::optional<int64_t> N = constantOf(*Other, AST);
    if (Binary->getOpcode() == BO_Mul && isBlockIndex(*Side)) {
      Hazard &H = Found.emplace_back(at(Node, Hazard::IndexWraps));
      H.IsSigned = IsSigned;
      std::string Name = textOf(*Other, AST);
      H.Factor = N ? SizeFormula::number(*N)
                 : Name.size() == 10 && StringRef(Name).starts_with("blockDim.")
                     ? SizeFormula{SizeFormula::Trusted, Name.back() - 'x'}
                     : SizeFormula{SizeFormula::Input, 32, Name};
    } else if (Binary->getOpcode() == BO_Add ||
               (Binary->getOpcode() == BO_Mul && N)) {
      findProduct(*Side, FollowsVariables, IsSigned);
    }
  }
}

void HazardFinder::visit(const Stmt *S, bool MayBeWave32) {
  if (!S)
    return;
  if (auto *Cast = dyn_cast<CastExpr>(S);
      Cast && Cast->getCastKind() == CK_IntegralCast) {
    const Expr &From = *Cast->getSubExpr();
    auto *Call = dyn_cast<CallExpr>(&bare(From));
    if (bitsOf(*Cast) == 64)
      findProduct(From, /*FollowsVariables=*/true, /*IsSigned=*/false);
    else if (bitsOf(*Cast) == 32 && bitsOf(From) == 64 && Call &&
             !MayBeWave32 &&
             (calleeName(*Call).starts_with("__ballot") ||
              calleeName(*Call) == "__activemask"))
      Found.push_back(at(From, Hazard::BallotIsCut));
  } else if (auto *Call = dyn_cast<CallExpr>(S)) {
    if (const FunctionDecl *Callee = Call->getDirectCallee();
        Callee && Callee->hasBody(Callee) &&
        !AST.getSourceManager().isInSystemHeader(Callee->getLocation()))
      Reached.insert(Callee);
  } else if (auto *If = dyn_cast<IfStmt>(S); If && If->getCond()) {
    std::string Test = StringRef(textOf(*If->getCond(), AST)).lower();
    MayBeWave32 |= StringRef(Test).contains("warpsize") ||
                   StringRef(Test).contains("wave") ||
                   StringRef(Test).contains("warp_size");
  }
  for (const Stmt *Child : S->children())
    visit(Child, MayBeWave32);
}

void scan::findHazards(const FunctionDecl &Kernel, StringRef Symbol,
                       std::vector<Hazard> &Found) {
  HazardFinder(Kernel, Symbol, Found).run();
}
