//===- FormulaReader.h - From expressions to formulas -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SCAN_SIZES_FORMULAREADER_H
#define SUBARCH_LIB_SCAN_SIZES_FORMULAREADER_H

#include "FunctionBody.h"
#include "subarch/Model/SizeFlow.h"
#include "clang/AST/Mangle.h"

namespace subarch::scan {

class FormulaReader {
public:
  /// \p Kernels has each kernel's symbol, by that of its stub.
  FormulaReader(clang::ASTContext &AST, llvm::StringMap<std::string> Kernels)
      : AST(AST), Names(AST), Kernels(std::move(Kernels)) {}

  const FunctionBody &bodyOf(const clang::FunctionDecl &F);
  std::string symbolOf(const clang::FunctionDecl &F) {
    return Names.getName(&F);
  }

  /// The field \p Path of \p E, which \p At uses in the body of \p F.
  SizeFormula read(const clang::FunctionDecl &F, const FunctionBody::Call &At,
                   const clang::Expr &E, const FieldPath &Path);

  /// What stands for each size that a method of \p Object returns.
  SizeFormula readSizesOf(const clang::FunctionDecl &F,
                          const clang::Expr &Object) const;

private:
  /// A function whose body is being read, and the call that has led there.
  struct Frame {
    const clang::FunctionDecl &F;
    llvm::ArrayRef<const clang::Expr *> Arguments;
    const Frame *Caller = nullptr;
  };

  SizeFormula read(const Frame &In, const clang::Expr &E,
                   const FieldPath &Path);
  SizeFormula readNode(const Frame &In, const clang::Expr &E,
                       const FieldPath &Path);
  SizeFormula readVariable(const Frame &In, const clang::VarDecl &V,
                           const clang::Expr &Use, const FieldPath &Path);
  SizeFormula readInitial(const Frame &In, const clang::VarDecl &V,
                          const clang::Expr &Use, const FieldPath &Path);
  SizeFormula readCall(const Frame &In, const clang::CallExpr &Call,
                       const FieldPath &Path);
  SizeFormula readField(const Frame &In, const clang::Expr &Whole,
                        const FieldPath &Path);
  SizeFormula readArithmetic(const Frame &In,
                             const clang::BinaryOperator &Binary);
  SizeFormula readChoice(const Frame &In,
                         const clang::ConditionalOperator &Choice,
                         const FieldPath &Path);
  SizeFormula input(const Frame &In, const clang::Expr &E,
                    const FieldPath &Path);
  std::string nameOf(const clang::Expr &E, const FieldPath &Path) const;
  bool isTestedByClass(const clang::FieldDecl &Field);
  /// Whether the branches around the use may rule out an arm of a choice.
  bool decidesUse(const clang::Expr &Condition) const;

  clang::ASTContext &AST;
  clang::ASTNameGenerator Names;
  llvm::StringMap<std::string> Kernels;
  std::map<const clang::FunctionDecl *, FunctionBody> Bodies;
  const FunctionBody::Call *User = nullptr;
  /// The nodes left to visit.
  unsigned Budget = 0;
};

} // namespace subarch::scan

#endif // SUBARCH_LIB_SCAN_SIZES_FORMULAREADER_H
