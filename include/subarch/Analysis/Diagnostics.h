//===- Diagnostics.h - Errors and warnings from passes ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ANALYSIS_DIAGNOSTICS_H
#define SUBARCH_ANALYSIS_DIAGNOSTICS_H

#include "subarch/Facts/FactsFile.h"
#include "subarch/Facts/SourceNames.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Support/Error.h"

namespace subarch {

/// Reports a problem with no place in the source.
void diagnose(llvm::LLVMContext &Context, llvm::DiagnosticSeverity Severity,
              const llvm::Twine &Message);
void diagnose(llvm::LLVMContext &Context, llvm::Error E);

/// Reports a problem with a kernel. Clang points at its definition.
void diagnose(const llvm::Function &Kernel, llvm::DiagnosticSeverity Severity,
              const llvm::Twine &Message);

/// Warns at a place in the source, for which \p M need hold no code.
void warnAt(llvm::Module &M, const SourcePlace &Place,
            const llvm::Twine &Message);

} // namespace subarch

#endif // SUBARCH_ANALYSIS_DIAGNOSTICS_H
