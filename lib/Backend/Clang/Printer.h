//===- Printer.h - Warnings and remarks, in clang's way ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_CLANG_PRINTER_H
#define SUBARCH_LIB_BACKEND_CLANG_PRINTER_H

#include "subarch/Compat.h"
#include "subarch/Model/Plan.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInvocation.h"

namespace subarch {

/// Prints as the compiler with these arguments would, so that -Werror, -w,
/// -Rpass and the flags for a message's form all apply.
class Printer {
public:
  explicit Printer(llvm::ArrayRef<const char *> CompilerWords);

  /// Returns false if one is an error.
  bool print(llvm::ArrayRef<Warning> Warnings);
  /// They also go into the compiler's optimization record.
  llvm::Error printRemarks(const Plan &P);

private:
  clang::DiagnosticBuilder report(const SourcePlace &Place, unsigned ID,
                                  const std::string &Text);

  clang::CompilerInvocation Flags;
  compat::DiagnosticOptionsOwner Options;
  clang::DiagnosticsEngine Engine;
  clang::FileManager Files;
  clang::SourceManager Sources;
};

} // namespace subarch

#endif // SUBARCH_LIB_BACKEND_CLANG_PRINTER_H
