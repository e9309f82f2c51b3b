//===- Installation.cpp - Where Subarch's own files are -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Arch/Installation.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace subarch;

Installation::Installation(const char *Argv0, bool IsHelper) {
  static char Anchor;
  std::string Program = sys::fs::getMainExecutable(Argv0, &Anchor);
  auto Beside = [&](StringRef Relative) {
    SmallString<128> Path = sys::path::parent_path(Program);
    sys::path::append(Path, IsHelper ? SUBARCH_BINDIR : ".", Relative);
    sys::path::remove_dots(Path, true);
    return std::string(Path);
  };
  BinDir = Beside(".");
  HelperDir = Beside(SUBARCH_LIBEXECDIR);
  LibDir = Beside(SUBARCH_LIBDIR);
  IncludeDir = Beside(SUBARCH_INCLUDEDIR);
  DataDir = Beside(SUBARCH_DATADIR);
}

std::string Installation::llvmBinDir() { return SUBARCH_LLVM_BINDIR; }
