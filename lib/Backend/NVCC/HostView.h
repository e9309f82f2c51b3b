//===- HostView.h - A source as the host's compiler sees it -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A condition may ask anything of the compiler: its macros, its built-ins, its
// headers. So the host's own compiler decides every #if in the project's files,
// and clang reads what is left.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_NVCC_HOSTVIEW_H
#define SUBARCH_LIB_BACKEND_NVCC_HOSTVIEW_H

#include "Command/CommandLine.h"
#include "DryRun.h"
#include "llvm/ADT/StringSet.h"

namespace subarch::nvcc {

struct HostView {
  /// The project's files in one, with their places marked. The headers of the
  /// system and of the toolkit are still included, since clang needs its own
  /// branches of those.
  std::string Text;
  /// The names of the files that are in Text.
  llvm::StringSet<> Files;
  /// For clang's driver: the language, the macros and the search path.
  Words Flags;
  /// For its front end.
  Words FrontFlags;
};

/// Whether a flag of the host's compiler changes what a source means.
bool changesMeaning(const ClangArg &A);
/// Tells clang of \p Compiler's machine and of its libraries.
llvm::Error addHostSystem(const std::string &Compiler, Words &Flags);

/// \p Toolkit is the folder of the toolkit's headers.
llvm::Expected<HostView> viewAsHost(const SourceSteps &Source,
                                    llvm::StringRef Toolkit);

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_BACKEND_NVCC_HOSTVIEW_H
