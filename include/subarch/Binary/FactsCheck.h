//===- FactsCheck.h - Facts that a program has no use for -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_BINARY_FACTSCHECK_H
#define SUBARCH_BINARY_FACTSCHECK_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace subarch {

/// A message for each entry of the facts files that names no kernel of \p Path,
/// which is a program, library or object with host code.
llvm::Expected<std::vector<std::string>>
findUnmatchedFacts(llvm::ArrayRef<std::string> FactsFiles,
                   llvm::StringRef Path);

} // namespace subarch

#endif // SUBARCH_BINARY_FACTSCHECK_H
