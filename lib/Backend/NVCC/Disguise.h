//===- Disguise.h - Shows a project its own compiler's macros ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Under nvcc, a test of __GNUC__ or __clang__ may choose another launch than
// under clang. System headers need the truth, so the macros change at each
// border between those and the project's files.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_NVCC_DISGUISE_H
#define SUBARCH_LIB_BACKEND_NVCC_DISGUISE_H

#include "DryRun.h"
#include "llvm/ADT/StringMap.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace subarch::nvcc {

/// What \p Command, a compiler and its flags, predefines: a value by name.
llvm::Expected<llvm::StringMap<std::string>> predefinedBy(Words Command);

/// The cc1 flags that tell disguise() of those that name a compiler, and of any
/// other number among them that \p Text mentions.
Words disguiseFlags(const llvm::StringMap<std::string> &Predefined,
                    llvm::StringRef Text = "");

/// Does nothing without those flags.
void disguise(clang::Preprocessor &PP);

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_BACKEND_NVCC_DISGUISE_H
