//===- FunctionBody.cpp - What a function sets and tests ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FunctionBody.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace subarch;
using scan::FunctionBody;

const Expr &scan::bare(const Expr &E) {
  const Expr *Inner = E.IgnoreParenCasts()->IgnoreImplicit();
  if (auto *Default = dyn_cast<CXXDefaultArgExpr>(Inner))
    Inner = Default->getExpr();
  else if (auto *Copy = dyn_cast<CXXConstructExpr>(Inner);
           Copy && Copy->getConstructor()->isCopyOrMoveConstructor())
    Inner = Copy->getArg(0);
  return Inner == &E ? *Inner : bare(*Inner);
}

namespace {

/// Macros put parentheses around every name.
struct NamePrinter : PrinterHelper {
  bool handledStmt(Stmt *S, llvm::raw_ostream &OS) override {
    auto *Named =
        isa<ParenExpr>(S)
            ? dyn_cast<DeclRefExpr>(cast<Expr>(S)->IgnoreParenImpCasts())
            : nullptr;
    if (Named)
      OS << Named->getNameInfo();
    return Named;
  }
};

} // namespace

std::string scan::textOf(const Expr &E, const ASTContext &AST) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  PrintingPolicy Policy = AST.getPrintingPolicy();
  Policy.SuppressImplicitBase = true;
  NamePrinter Names;
  bare(E).printPretty(OS, &Names, Policy);
  return Text;
}

std::optional<int64_t> scan::constantOf(const Expr &E, const ASTContext &AST) {
  Expr::EvalResult Result;
  if (E.isInstantiationDependent() || !E.EvaluateAsInt(Result, AST))
    return std::nullopt;
  return Result.Val.getInt().tryExtValue().value_or(INT64_MAX);
}

StringRef scan::calleeName(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Callee && Callee->getIdentifier() ? Callee->getName() : "";
}

void scan::addOperands(const Expr &E, const ASTContext &AST,
                       llvm::StringSet<> &To) {
  const Expr &Node = bare(E);
  if (auto *Binary = dyn_cast<BinaryOperator>(&Node)) {
    // A remainder says nothing of a size.
    if (Binary->getOpcode() != BO_Rem && Binary->getOpcode() != BO_And)
      for (const Expr *Side : {Binary->getLHS(), Binary->getRHS()})
        addOperands(*Side, AST, To);
    return;
  }
  if (!To.insert(textOf(Node, AST)).second)
    return;
  if (auto *Named = dyn_cast<DeclRefExpr>(&Node)) {
    if (auto *Variable = dyn_cast<VarDecl>(Named->getDecl());
        Variable && Variable->isLocalVarDecl() && Variable->hasInit())
      addOperands(*Variable->getInit(), AST, To);
    return;
  }
  for (const Stmt *Child : Node.children())
    if (auto *Part = dyn_cast_or_null<Expr>(Child);
        Part && Part->getType()->isArithmeticType())
      addOperands(*Part, AST, To);
}

std::optional<bool> scan::takesLesser(const ConditionalOperator &Choice,
                                      const ASTContext &AST) {
  auto *Test = dyn_cast<BinaryOperator>(&bare(*Choice.getCond()));
  if (!Test || !Test->isRelationalOp())
    return std::nullopt;
  std::pair Sides(textOf(*Test->getLHS(), AST), textOf(*Test->getRHS(), AST)),
      Arms(textOf(*Choice.getTrueExpr(), AST),
           textOf(*Choice.getFalseExpr(), AST));
  bool IsLess = Test->getOpcode() == BO_LT || Test->getOpcode() == BO_LE;
  if (Sides == Arms)
    return IsLess;
  return Sides == std::pair(Arms.second, Arms.first) ? std::optional(!IsLess)
                                                     : std::nullopt;
}

FunctionBody::FunctionBody(const FunctionDecl &F) : AST(F.getASTContext()) {
  visit(F.getBody());
}

void FunctionBody::assign(const Expr &To, const Expr *Value,
                          const CallExpr *ByCall) {
  Assignment New{{}, Value, ByCall, Conditions};
  const Expr *Base = &bare(To);
  while (auto *Member = dyn_cast<MemberExpr>(Base)) {
    if (Member->isArrow() || !Member->getMemberDecl()->getIdentifier())
      break;
    New.Path.insert(New.Path.begin(), Member->getMemberDecl()->getName());
    Base = &bare(*Member->getBase());
  }
  if (auto *Named = dyn_cast<DeclRefExpr>(Base))
    Assignments[Named->getDecl()].push_back(std::move(New));
  else
    Tested.insert(textOf(To, AST));
}

void FunctionBody::compare(const BinaryOperator &Test) {
  for (auto [Side, Other] : {std::pair{Test.getLHS(), Test.getRHS()},
                             {Test.getRHS(), Test.getLHS()}}) {
    // A loop's test limits only its counter.
    if (&Test == LoopTest && Side == Test.getRHS())
      continue;
    addOperands(*Side, AST, Compared);
    // Nor does a test against zero, against a type's limit, or for equal
    // shapes.
    std::optional<int64_t> N = constantOf(*Other, AST);
    if (N ? *N > Test.isRelationalOp() && *N < INT32_MAX
          : Test.isRelationalOp())
      addOperands(*Side, AST, Tested);
  }
}

void FunctionBody::visitCall(const CallExpr &Node) {
  Calls.push_back({&Node, Conditions});
  if (auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Node);
      Operator && Operator->getOperator() == OO_Equal)
    return assign(*Node.getArg(0), Node.getArg(1));
  std::string Name = calleeName(Node).lower();
  bool IsCheck = llvm::any_of(
      std::array{"assert", "check", "valid", "verify"},
      [&](StringRef Word) { return StringRef(Name).contains(Word); });
  for (const Expr *Argument : Node.arguments()) {
    auto *Address = dyn_cast<UnaryOperator>(&bare(*Argument));
    if (IsCheck && Argument->getType()->isIntegerType() &&
        !Argument->getType()->isBooleanType() &&
        !isa<CallExpr>(bare(*Argument)))
      addOperands(*Argument, AST, Tested);
    if (Address && Address->getOpcode() == UO_AddrOf &&
        !Argument->getType()->getPointeeType().isNull() &&
        !Argument->getType()->getPointeeType().isConstQualified())
      assign(*Address->getSubExpr(), nullptr, &Node);
    // A forwarding reference is seldom written to.
    else if (const FunctionDecl *Callee = Node.getDirectCallee();
             Argument->isLValue() && !Argument->getType().isConstQualified() &&
             Argument->getType()->isIntegerType() &&
             !(Callee && Callee->getPrimaryTemplate()))
      assign(*Argument, nullptr);
  }
}

void FunctionBody::visitUnder(const Expr *Condition, const Stmt *S) {
  if (Condition)
    Conditions.push_back(Condition);
  visit(S);
  Conditions.pop_back_n(Condition != nullptr);
}

void FunctionBody::visit(const Stmt *S) {
  if (!S)
    return;
  if (auto *If = dyn_cast<IfStmt>(S); If && If->getCond()) {
    visit(If->getInit());
    visit(If->getCond());
    if (auto *Test = dyn_cast<BinaryOperator>(&bare(*If->getCond())); !Test)
      addOperands(*If->getCond(), AST, Compared);
    else if (llvm::is_contained({BO_Shr, BO_Div}, Test->getOpcode()))
      addOperands(*Test, AST, Tested);
    std::optional<int64_t> Known = constantOf(*If->getCond(), AST);
    for (bool Arm : {true, false})
      if (!Known || bool(*Known) == Arm)
        visitUnder(Known ? nullptr : If->getCond(),
                   Arm ? If->getThen() : If->getElse());
    return;
  }
  if (auto *Switch = dyn_cast<SwitchStmt>(S)) {
    addOperands(*Switch->getCond(), AST, Tested);
    return visitUnder(Switch->getCond(), Switch->getBody());
  }
  if (auto *Lambda = dyn_cast<LambdaExpr>(S)) {
    bool Was = std::exchange(IsInLambda, true);
    if (FunctionTemplateDecl *Generic = Lambda->getDependentCallOperator())
      for (const FunctionDecl *Each : Generic->specializations())
        visit(Each->getBody());
    else
      visit(Lambda->getBody());
    IsInLambda = Was;
    return;
  }
  // The clamp is in the formula, and is no test of its operands.
  if (auto *Choice = dyn_cast<ConditionalOperator>(S);
      Choice && takesLesser(*Choice, AST)) {
    visit(Choice->getTrueExpr());
    return visit(Choice->getFalseExpr());
  }

  if (auto *Loop = dyn_cast<ForStmt>(S); Loop && Loop->getCond())
    LoopTest = &bare(*Loop->getCond());
  else if (auto *Return = dyn_cast<ReturnStmt>(S);
           Return && !IsInLambda && Return->getRetValue())
    Returned.push_back(Return->getRetValue());
  else if (auto *Node = dyn_cast<CallExpr>(S))
    visitCall(*Node);
  else if (auto *Step = dyn_cast<UnaryOperator>(S);
           Step && Step->isIncrementDecrementOp())
    assign(*Step->getSubExpr(), nullptr);
  else if (auto *Binary = dyn_cast<BinaryOperator>(S);
           Binary && Binary->isAssignmentOp())
    assign(*Binary->getLHS(),
           Binary->isCompoundAssignmentOp() ? nullptr : Binary->getRHS());
  else if (Binary && Binary->isComparisonOp())
    compare(*Binary);
  for (const Stmt *Child : S->children())
    visit(Child);
}
