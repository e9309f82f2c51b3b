//===- Remarks.cpp - Explains each kernel's bound -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Remarks.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Support/Spelling.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"

using namespace llvm;
using namespace subarch;
using ore::NV;

static constexpr const char *PassName = "subarch";

static void addSubject(DiagnosticInfoOptimizationBase &Remark,
                       const KernelFacts &K) {
  Remark << "kernel '" << NV("Kernel", sourceName(K.Kernel.getName()))
         << "' on " << NV("Target", K.Processor.Name) << ": ";
}

void subarch::remarkOnBound(const KernelFacts &K,
                            ArrayRef<LaunchSite> Launches) {
  if (!OptimizationRemarkEmitter::allowExtraAnalysis(K.Kernel, PassName))
    return;
  LaunchFacts Facts = K.all();
  OptimizationRemark Remark(PassName, "Bound", &K.Kernel);
  addSubject(Remark, K);
  if (!asExact(Facts.Block))
    Remark << NV("Threads", Facts.describeBlock()) << ", ";
  Remark << "block " << NV("Block", formatShape(Facts.Block)) << ", grid "
         << NV("Grid", formatShape(Facts.Grid)) << "; from "
         << NV("Origin", formatOrigins(Facts.Origins));
  std::string Last;
  for (const LaunchSite &Site : Launches)
    if (std::string Place = Site.Place.str();
        Site.Place.Line && Place != Last) {
      Remark << (Last.empty() ? " at " : ", ") << NV("Launch", Place);
      Last = Place;
    }
  K.Kernel.getContext().diagnose(Remark);
}

void subarch::remarkOnMissedProof(const KernelFacts &K, const Obstacle &Cause) {
  if (!OptimizationRemarkEmitter::allowExtraAnalysis(K.Kernel, PassName))
    return;
  OptimizationRemarkMissed Remark(PassName, "NotProved",
                                  K.Kernel.getSubprogram(),
                                  &K.Kernel.getEntryBlock());
  addSubject(Remark, K);
  Remark << "no bound proved: " << NV("Obstacle", Cause.str())
         << ore::setExtraArgs() << NV("Kind", Cause.name());
  K.Kernel.getContext().diagnose(Remark);
}

void subarch::remarkOnAbsentKernel(const Function &Any, StringRef Path,
                                   StringRef Name) {
  if (OptimizationRemarkEmitter::allowExtraAnalysis(Any, PassName))
    Any.getContext().diagnose(
        OptimizationRemarkMissed(PassName, "NoSuchKernel", &Any)
        << NV("File", Path) << ": " << NV("Name", quote(Name))
        << " matches no kernel of this source");
}

void subarch::remarkOnCopy(const KernelFacts &K, const KernelCopy &Copy,
                           const Obstacle &Cause) {
  if (!OptimizationRemarkEmitter::allowExtraAnalysis(K.Kernel, PassName))
    return;
  OptimizationRemark Made(PassName, "Copy", &K.Kernel);
  OptimizationRemarkMissed Missed(PassName, "NoCopy", K.Kernel.getSubprogram(),
                                  &K.Kernel.getEntryBlock());
  DiagnosticInfoOptimizationBase &Remark =
      !Cause ? static_cast<DiagnosticInfoOptimizationBase &>(Made) : Missed;
  addSubject(Remark, K);
  if (!Cause)
    Remark << "copy '" << NV("Copy", sourceName(Copy.Name)) << "'";
  else
    Remark << "no copy";
  Remark << " for block " << NV("Block", formatShape(Copy.Facts.Block))
         << ", grid " << NV("Grid", formatShape(Copy.Facts.Grid));
  if (!Copy.Facts.Arguments.empty())
    Remark << ", arguments "
           << NV("Arguments", formatArguments(Copy.Facts.Arguments));
  Remark << (!Cause ? "; from " : ": ")
         << NV("Reason", !Cause ? Copy.Reason : Cause.cause());
  K.Kernel.getContext().diagnose(Remark);
}
