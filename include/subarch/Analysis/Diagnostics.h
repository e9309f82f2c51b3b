//===- Diagnostics.h - Errors and warnings from passes ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ANALYSIS_DIAGNOSTICS_H
#define SUBARCH_ANALYSIS_DIAGNOSTICS_H

#include "subarch/Facts/SourceNames.h"
#include "subarch/Model/Plan.h"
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

/// These go to a place in the source, for which there need be no code.
void warn(llvm::LLVMContext &Context, const Warning &W);
void remark(llvm::LLVMContext &Context, const Remark &R);

/// These are known only if lines are tracked.
SourcePlace placeOf(const llvm::Function &F);
SourcePlace placeOf(const llvm::Instruction &I);

} // namespace subarch

#endif // SUBARCH_ANALYSIS_DIAGNOSTICS_H
