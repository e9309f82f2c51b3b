//===- SourceMarks.h - What only the front end can see ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_FACTS_SOURCEMARKS_H
#define SUBARCH_FACTS_SOURCEMARKS_H

#include "llvm/ADT/StringRef.h"

namespace subarch {

/// Annotates an AMD kernel whose source declares the bound that is the default.
inline constexpr llvm::StringLiteral DeclaredBoundMark =
    "subarch-declared-bound";

} // namespace subarch

#endif // SUBARCH_FACTS_SOURCEMARKS_H
