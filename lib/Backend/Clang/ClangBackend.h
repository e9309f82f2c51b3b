//===- ClangBackend.h - Builds a source with clang's jobs -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_CLANG_CLANGBACKEND_H
#define SUBARCH_LIB_BACKEND_CLANG_CLANGBACKEND_H

#include "SourceJobs.h"

namespace subarch {

/// A job that runs compileSource() on \p Jobs. Clang takes it for \p First.
std::unique_ptr<clang::driver::Command>
createSourceJob(const clang::driver::Command &First, StepJobs &Step,
                SourceJobs Jobs);

} // namespace subarch

#endif // SUBARCH_LIB_BACKEND_CLANG_CLANGBACKEND_H
