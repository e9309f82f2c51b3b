//===- FunctionBody.h - What a function sets and tests ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SCAN_SIZES_FUNCTIONBODY_H
#define SUBARCH_LIB_SCAN_SIZES_FUNCTIONBODY_H

#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringSet.h"

namespace subarch::scan {

/// Fields, from the outermost.
using FieldPath = llvm::SmallVector<llvm::StringRef, 3>;

/// Its lambdas count as part of it. The order of statements is ignored.
class FunctionBody {
public:
  struct Assignment {
    FieldPath Path;
    /// Null where the value is out of sight.
    const clang::Expr *Value = nullptr;
    /// The call that gets the variable's address, if that is how it is set.
    const clang::CallExpr *ByCall = nullptr;
    /// The conditions of the branches that it stands in.
    llvm::SmallVector<const clang::Expr *, 2> Conditions;
  };
  struct Call {
    const clang::CallExpr *Node;
    llvm::SmallVector<const clang::Expr *, 2> Conditions;
  };

  explicit FunctionBody(const clang::FunctionDecl &F);

  llvm::DenseMap<const clang::ValueDecl *, std::vector<Assignment>> Assignments;
  /// By their text: the values that something may limit from above, and those
  /// that are compared in any way.
  llvm::StringSet<> Tested, Compared;
  std::vector<Call> Calls;
  llvm::SmallVector<const clang::Expr *, 1> Returned;

private:
  void visit(const clang::Stmt *S);
  void visitUnder(const clang::Expr *Condition, const clang::Stmt *S);
  void visitCall(const clang::CallExpr &Node);
  void compare(const clang::BinaryOperator &Test);
  void assign(const clang::Expr &To, const clang::Expr *Value,
              const clang::CallExpr *ByCall = nullptr);

  const clang::ASTContext &AST;
  llvm::SmallVector<const clang::Expr *, 2> Conditions;
  const clang::Expr *LoopTest = nullptr;
  bool IsInLambda = false;
};

/// Without parentheses, casts, copies and the nodes that C++ leaves unsaid.
const clang::Expr &bare(const clang::Expr &E);
std::string textOf(const clang::Expr &E, const clang::ASTContext &AST);
std::optional<int64_t> constantOf(const clang::Expr &E,
                                  const clang::ASTContext &AST);
/// The name of the function that \p Call names, or "".
llvm::StringRef calleeName(const clang::CallExpr &Call);
/// Adds the text of each value that the size of \p E depends on.
void addOperands(const clang::Expr &E, const clang::ASTContext &AST,
                 llvm::StringSet<> &To);
/// For a choice such as `a < b ? a : b`, whether it takes the lesser.
std::optional<bool> takesLesser(const clang::ConditionalOperator &Choice,
                                const clang::ASTContext &AST);

} // namespace subarch::scan

#endif // SUBARCH_LIB_SCAN_SIZES_FUNCTIONBODY_H
