//===- RecordedFacts.h - Launch facts as attributes -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Facts live in string attributes, so that they survive a round trip through a
// file and can be read without this library. docs/user/passes.md lists them.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ANALYSIS_DEVICE_RECORDEDFACTS_H
#define SUBARCH_ANALYSIS_DEVICE_RECORDEDFACTS_H

#include "subarch/Facts/LaunchFacts.h"

namespace llvm {
class AttrBuilder;
class Function;
} // namespace llvm

namespace subarch {

/// Says what code a function has, and is no fact.
inline constexpr llvm::StringLiteral CheckedKey = "subarch.checked";

/// Holds the facts that a function has been given, so that a second run leaves
/// it alone.
inline constexpr llvm::StringLiteral AppliedKey = "subarch-applied";

/// What an earlier run recorded on \p F; the default facts if there was none.
LaunchFacts recordedFacts(const llvm::Function &F);

bool hasRecordedArguments(const llvm::Function &F);

/// Adds the attributes that recordedFacts() reads.
void addFactAttributes(llvm::AttrBuilder &Builder, const LaunchFacts &Facts);

void eraseRecordedFacts(llvm::Function &F);
/// Replaces what is recorded on \p F.
void setRecordedFacts(llvm::Function &F, const LaunchFacts &Facts);

} // namespace subarch

#endif // SUBARCH_ANALYSIS_DEVICE_RECORDEDFACTS_H
