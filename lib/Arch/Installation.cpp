//===- Installation.cpp - Where Subarch's own files are -------------------===//

#include "subarch/Arch/Installation.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace subarch;

Installation::Installation(const char *Argv0) {
  static char Anchor;
  std::string Program = sys::fs::getMainExecutable(Argv0, &Anchor);
  Prefix = sys::path::parent_path(sys::path::parent_path(Program));
}

std::string Installation::llvmBinDir() { return SUBARCH_LLVM_BINDIR; }
