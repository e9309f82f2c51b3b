//===- KernelFacts.cpp - What is said of a kernel in IR -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KernelFacts.h"
#include "subarch/Analysis/Device/RecordedFacts.h"
#include "subarch/Analysis/Diagnostics.h"

using namespace llvm;
using namespace subarch;

KernelFacts::KernelFacts(Function &Kernel, const Arch &Processor,
                         const LaunchFacts &InSource)
    : StatedFacts(Processor, InSource, recordedFacts(Kernel),
                  [&Kernel](bool IsError, const Twine &Message) {
                    diagnose(Kernel, IsError ? DS_Error : DS_Warning, Message);
                  }),
      Kernel(Kernel) {}

KernelFacts KernelFacts::forCopy(Function &Copy,
                                 const LaunchFacts &Guarded) const {
  LaunchFacts Both = all();
  Both.intersect(Guarded);
  KernelFacts Result(Copy, Processor, Both);
  Result.InSource = InSource;
  Result.Declared = Declared;
  Result.Original = &Kernel;
  return Result;
}
