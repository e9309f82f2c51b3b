//===- NamesFuzzer.cpp - Fuzzes the name parser ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Arch/Formats.h"
#include "subarch/Arch/Names.h"
#include <cstdlib>

using namespace llvm;
using namespace subarch;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  StringRef Text(Data, Size);
  // It would start other programs.
  if (Text.contains_insensitive("nat"))
    return -1;
  std::optional<TargetList> Targets = expectedToOptional(parseTargets(Text));
  if (!Targets)
    return 0;
  for (StringRef Format : toolFormats())
    if (auto Printed = expectedToOptional(formatTargets(*Targets, Format)))
      if (expectedToOptional(parseTargets(*Printed))
              .value_or(TargetList())
              .size() != Targets->size())
        std::abort();
  return 0;
}
