//===- SourceNames.h - How people name a kernel -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_FACTS_SOURCENAMES_H
#define SUBARCH_FACTS_SOURCENAMES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace subarch {

/// A symbol as its author would write it, without parameters.
std::string sourceName(llvm::StringRef Symbol);

/// A symbol's signature, which clang and nvcc agree on although they spell the
/// symbols of internal kernels differently.
std::string portableName(llvm::StringRef Symbol);

/// Drops what people and demanglers spell differently.
std::string normalizeName(llvm::StringRef Name);

/// What a facts file may call a kernel besides its symbol, normalized: its
/// signature, or its qualified name with or without template arguments.
std::vector<std::string> sourceNamesOf(llvm::StringRef Symbol);

/// Says that \p Written matches none of the kernels, and suggests one of \p
/// Symbols.
struct Mismatch {
  Mismatch(llvm::StringRef Path, llvm::StringRef Written,
           llvm::ArrayRef<llvm::StringRef> Symbols);

  std::string Message;
  bool HasSuggestion;
};

/// Each suggestion looks at every kernel, so only the first few names get one.
inline constexpr size_t MaxSuggestions = 8;
/// Names beyond these are only counted.
inline constexpr size_t MaxMismatches = 100;

} // namespace subarch

#endif // SUBARCH_FACTS_SOURCENAMES_H
