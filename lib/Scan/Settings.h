//===- Settings.h - What the preprocessor leaves open -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SCAN_SETTINGS_H
#define SUBARCH_LIB_SCAN_SETTINGS_H

#include "subarch/Facts/Obstacle.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringMap.h"
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace subarch::scan {

SourcePlace placeOf(clang::SourceLocation At,
                    const clang::SourceManager &Sources);

/// The branches that one parse has skipped, and the macros that another build
/// may set. System headers do not count.
class Settings {
public:
  /// Call this before the parse. \p Generated is the folder that the build
  /// writes headers to, or "".
  Settings(clang::Preprocessor &Macros, llvm::StringRef Generated);
  Settings(const Settings &) = delete;

  /// Each name in a skipped branch or in a macro that one uses, and where.
  const llvm::StringMap<std::vector<clang::SourceLocation>> &skipped() const;
  bool skipsWithin(clang::SourceRange Range) const;
  /// The name of such a macro that has had a part in the token \p At, or "".
  llvm::StringRef macroBehind(clang::SourceLocation At) const;

private:
  class Watcher;
  bool isOpen(clang::SourceLocation Definition) const;
  void addSkipped(llvm::StringRef Name, clang::SourceLocation At) const;

  clang::Preprocessor &Macros;
  std::string Generated;
  std::vector<clang::SourceRange> Skipped;
  /// From each #if to its #endif, with the macro if it is an #ifndef.
  std::vector<std::pair<clang::SourceRange, llvm::StringRef>> Conditionals;
  mutable llvm::StringMap<std::vector<clang::SourceLocation>> Names;
};

} // namespace subarch::scan

#endif // SUBARCH_LIB_SCAN_SETTINGS_H
