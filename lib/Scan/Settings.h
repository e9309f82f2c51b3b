//===- Settings.h - What the preprocessor leaves open -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SCAN_SETTINGS_H
#define SUBARCH_LIB_SCAN_SETTINGS_H

#include "subarch/Facts/Obstacle.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringSet.h"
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

  /// Each name in a skipped branch, or in a macro or a header that one uses,
  /// and where. A launch there counts as the name "<<<".
  const llvm::StringMap<std::vector<clang::SourceLocation>> &skipped() const {
    return Skipped;
  }
  bool skipsWithin(clang::SourceRange Range) const;
  /// Whether \p Name is a macro to which another build may give another value.
  bool isOpen(llvm::StringRef Name) const;
  /// Such a macro that has had a part in the token \p At, or "".
  llvm::StringRef macroBehind(clang::SourceLocation At) const;
  /// The identifiers that are written in \p Range.
  std::vector<llvm::StringRef> namesIn(clang::SourceRange Range) const;

  /// Call this after the parse.
  void readSkipped();

private:
  class Watcher;
  void readSkipped(llvm::StringRef Text, llvm::StringRef Folder,
                   clang::SourceLocation At);
  void addSkipped(llvm::StringRef Name, clang::SourceLocation At);

  clang::Preprocessor &Macros;
  std::string Generated;
  std::vector<clang::SourceRange> Branches;
  llvm::StringMap<std::vector<clang::SourceLocation>> Skipped;
  /// Macros that a skipped branch defines, or that were tested while undefined.
  llvm::StringSet<> Open;
  llvm::StringSet<> SkippedHeaders;
};

} // namespace subarch::scan

#endif // SUBARCH_LIB_SCAN_SETTINGS_H
