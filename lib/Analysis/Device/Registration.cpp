//===- Registration.cpp - Registers the public analysis -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Analysis/LaunchBounds.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using subarch::LaunchBoundsAnalysis;

template <typename Unit> static void registerFor(PassBuilder &PB) {
  PB.registerAnalysisRegistrationCallback([](AnalysisManager<Unit> &AM) {
    AM.registerPass([] { return LaunchBoundsAnalysis(); });
  });
  PB.registerPipelineParsingCallback(
      [](StringRef Name, PassManager<Unit> &Passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        return parseAnalysisUtilityPasses<LaunchBoundsAnalysis>(
            "subarch-bounds", Name, Passes);
      });
}

void subarch::registerAnalyses(PassBuilder &PB) {
  registerFor<Module>(PB);
  registerFor<Function>(PB);
  if (PassInstrumentationCallbacks *Names =
          PB.getPassInstrumentationCallbacks())
    Names->addClassToPassName(LaunchBoundsAnalysis::name(), "subarch-bounds");
}
