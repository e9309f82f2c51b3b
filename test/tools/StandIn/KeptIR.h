//===- KeptIR.h - How an image holds its IR ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TEST_TOOLS_STANDIN_KEPTIR_H
#define SUBARCH_TEST_TOOLS_STANDIN_KEPTIR_H

#include "llvm/ADT/StringRef.h"

namespace standin {

/// Followed by the bitcode's size in decimal, a colon, and the bitcode.
inline constexpr llvm::StringLiteral KeptIRMarker = "IR for the stand-in:";

} // namespace standin

#endif // SUBARCH_TEST_TOOLS_STANDIN_KEPTIR_H
