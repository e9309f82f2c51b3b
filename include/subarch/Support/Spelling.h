//===- Spelling.h - Suggestions for misspelt words --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_SUPPORT_SPELLING_H
#define SUBARCH_SUPPORT_SPELLING_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace subarch {

/// The candidate nearest to \p Word, ignoring case, or "" if none is near.
/// Ties go to the longer common prefix, and then to the earlier candidate.
llvm::StringRef nearestWord(llvm::StringRef Word,
                            llvm::ArrayRef<llvm::StringRef> Candidates);

/// Whether \p Typed differs from \p Known by a slip among its letters alone.
bool isTypo(llvm::StringRef Typed, llvm::StringRef Known);

/// "; did you mean 'x'?", or "" if no candidate is near.
std::string didYouMean(llvm::StringRef Word,
                       llvm::ArrayRef<llvm::StringRef> Candidates);

/// \p Text in quotes, shortened and with control characters escaped.
std::string quote(llvm::StringRef Text);

/// \p Word, quoted if a shell would not take it as it is.
std::string shellWord(llvm::StringRef Word);

} // namespace subarch

#endif // SUBARCH_SUPPORT_SPELLING_H
