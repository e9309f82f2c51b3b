//===- Macros.h - Macros that vendors' headers need -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_CLANG_MACROS_H
#define SUBARCH_LIB_BACKEND_CLANG_MACROS_H

#include "JobEditor.h"
#include "Steps.h"

namespace subarch {

/// Defines what this clang leaves out, or defines otherwise than nvcc.
void defineVendorMacros(JobEditor &Job, const CommandLine &Line, const Step &S);

} // namespace subarch

#endif // SUBARCH_LIB_BACKEND_CLANG_MACROS_H
