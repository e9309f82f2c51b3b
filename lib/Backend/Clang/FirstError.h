//===- FirstError.h - Why clang cannot read a source ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_CLANG_FIRSTERROR_H
#define SUBARCH_LIB_BACKEND_CLANG_FIRSTERROR_H

#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/SourceManager.h"

namespace subarch {

/// Keeps the first error, which is what the user is told.
struct FirstError : clang::DiagnosticConsumer {
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override {
    DiagnosticConsumer::HandleDiagnostic(Level, Info);
    if (Level < clang::DiagnosticsEngine::Error || !Text.empty())
      return;
    if (Info.hasSourceManager() && Info.getLocation().isValid()) {
      const clang::SourceManager &Sources = Info.getSourceManager();
      Text =
          Sources.getFileLoc(Info.getLocation()).printToString(Sources) + ": ";
    }
    Info.FormatDiagnostic(Text);
  }

  llvm::SmallString<0> Text;
};

} // namespace subarch

#endif // SUBARCH_LIB_BACKEND_CLANG_FIRSTERROR_H
