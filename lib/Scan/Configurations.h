//===- Configurations.h - What another build could launch -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A bound in the source holds for every way to build it, and IR shows only one.
// So this reads the syntax tree and the preprocessor's record for the places
// that name a kernel, and for what a build's settings could change there.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SCAN_CONFIGURATIONS_H
#define SUBARCH_LIB_SCAN_CONFIGURATIONS_H

#include "Settings.h"
#include "subarch/Model/SourceRecord.h"

namespace clang {
class ASTContext;
class Decl;
} // namespace clang

namespace subarch::scan {

/// \p Emitted has the functions for which there is code.
std::vector<KernelMention>
findMentions(clang::ASTContext &Context, const Settings &Build,
             llvm::ArrayRef<const clang::Decl *> Emitted);

} // namespace subarch::scan

#endif // SUBARCH_LIB_SCAN_CONFIGURATIONS_H
