//===- ProgramInputs.h - What else a program links --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ANALYSIS_HOST_PROGRAMINPUTS_H
#define SUBARCH_ANALYSIS_HOST_PROGRAMINPUTS_H

#include "subarch/Model/Exchange.h"
#include "llvm/ADT/StringSet.h"

namespace subarch {

/// What the rest of a program shows. The default value knows nothing.
struct LinkedSymbols {
  /// Those that were asked about and that no input defines or refers to, nor
  /// any library that one needs.
  llvm::StringSet<> Unnamed;
  /// A function that an input uses and that may edit a graph, or "".
  std::string GraphEdit;
  /// Whether every input was read, and none loads more code.
  bool IsComplete = false;
};

/// None of \p Symbols is unnamed if an input cannot be read, or has device code
/// that is to be linked with \p IsRelocatable code.
LinkedSymbols readLinkedSymbols(const ProgramInputs &Inputs,
                                llvm::StringSet<> Symbols, bool IsRelocatable);

} // namespace subarch

#endif // SUBARCH_ANALYSIS_HOST_PROGRAMINPUTS_H
