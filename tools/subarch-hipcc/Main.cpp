//===- Main.cpp - The driver in hipcc's place -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Driver/Driver.h"
#include "llvm/Support/InitLLVM.h"

int main(int Argc, const char **Argv) {
  llvm::InitLLVM Init(Argc, Argv);
  return subarch::runHIPCCDriver(llvm::ArrayRef(Argv, Argc));
}
