//===- Silence.cpp - Comments that silence a finding ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// They are spelled as clang-tidy's are.
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/LaunchFailure.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace subarch;

/// Whether \p Line has \p Directive, with no list or with one that has \p
/// Check.
static bool covers(StringRef Line, StringRef Directive, StringRef Check) {
  for (StringRef Rest : drop_begin(split(Line, Directive))) {
    if (!Rest.consume_front("(")) {
      if (Rest.empty() || !isAlnum(Rest.front()))
        return true;
      continue;
    }
    for (StringRef Name : split(Rest.split(')').first, ','))
      if (auto Glob = expectedToOptional(GlobPattern::create(Name.trim()));
          Glob && (Glob->match(Check) || Name.trim() == "subarch"))
        return true;
  }
  return false;
}

bool subarch::isSilenced(const SourcePlace &Place, LaunchFailure::Type Kind) {
  if (!sys::fs::is_regular_file(Place.File))
    return false;
  auto File = MemoryBuffer::getFile(Place.File);
  if (!File || !(*File)->getBuffer().contains("NOLINT"))
    return false;
  StringRef Check = LaunchFailure::checkName(Kind);
  unsigned Number = 0, Depth = 0;
  for (StringRef Line : split((*File)->getBuffer(), '\n')) {
    if (++Number == Place.Line)
      return Depth || covers(Line, "NOLINT", Check);
    if (Number + 1 == Place.Line && covers(Line, "NOLINTNEXTLINE", Check))
      return true;
    Depth += covers(Line, "NOLINTBEGIN", Check);
    Depth -= Depth && covers(Line, "NOLINTEND", Check);
  }
  return false;
}
