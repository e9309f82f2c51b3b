//===- ProgramInputs.h - What else a program links --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ANALYSIS_HOST_PROGRAMINPUTS_H
#define SUBARCH_ANALYSIS_HOST_PROGRAMINPUTS_H

#include "llvm/ADT/StringSet.h"
#include <string>
#include <vector>

namespace subarch {

/// The objects and libraries that one source is linked with.
struct ProgramInputs {
  /// Paths, and libraries as -lNAME.
  std::vector<std::string> Files;
  std::vector<std::string> LibraryFolders;

  /// Those of \p Symbols that no input defines or refers to, nor any library
  /// that one needs. It is none of them if an input cannot be read, or has
  /// device code that is to be linked with \p IsRelocatable code.
  llvm::StringSet<> findUnnamed(llvm::StringSet<> Symbols,
                                bool IsRelocatable) const;
};

} // namespace subarch

#endif // SUBARCH_ANALYSIS_HOST_PROGRAMINPUTS_H
