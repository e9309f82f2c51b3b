//===- Main.cpp - The driver with nvcc's command line ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Driver/Driver.h"
#include "llvm/Support/InitLLVM.h"

int main(int Argc, const char **Argv) {
  llvm::InitLLVM Init(Argc, Argv);
  return subarch::runNVCCDriver(llvm::ArrayRef(Argv, Argc));
}
