//===- VersionCheck.cpp - Refuses another LLVM release --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Compat.h"
#include "llvm-c/Core.h"
#include <cstdio>
#include <cstdlib>

// The driver reads this from the file, without loading it.
[[gnu::used, gnu::section(".subarch.llvm")]] static const char BuiltFor[] =
    LLVM_VERSION_STRING;

// LLVM has no stable C++ ABI, so this must run before any other initializer.
[[gnu::constructor(101)]] static void checkRelease() {
  unsigned Major = 0, Minor = 0, Patch = 0;
  LLVMGetVersion(&Major, &Minor, &Patch);
  if (Major == subarch::compat::Release)
    return;
  std::fprintf(stderr,
               "error: this Subarch plugin was built for LLVM %s, but is "
               "loaded into LLVM %u.%u.%u; use the tools in 'subarch config "
               "--llvm-bindir', or build Subarch for LLVM %u\n",
               BuiltFor, Major, Minor, Patch, Major);
  std::_Exit(1);
}
