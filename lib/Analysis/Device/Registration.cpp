//===- Registration.cpp - Registers the public analysis -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Analysis/LaunchBounds.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

void subarch::registerAnalyses(PassBuilder &PB) {
  PB.registerAnalysisRegistrationCallback([](ModuleAnalysisManager &AM) {
    AM.registerPass([] { return LaunchBoundsAnalysis(); });
  });
}
