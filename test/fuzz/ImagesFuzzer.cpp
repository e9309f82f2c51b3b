//===- ImagesFuzzer.cpp - Fuzzes the container readers --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Binary/Images.h"

using namespace llvm;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  StringRef Bytes(Data, Size);
  // A thin archive would open the files that it names.
  if (Bytes.starts_with("!<thin>"))
    return -1;
  consumeError(
      subarch::findImages(*MemoryBuffer::getMemBuffer(Bytes, "", false),
                          /*WithKernels=*/true)
          .takeError());
  return 0;
}
