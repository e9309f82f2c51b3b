//===- Remarks.cpp - Explains each kernel's bound -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Remarks.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include <set>

using namespace llvm;
using namespace subarch;
using ore::NV;

static constexpr const char *PassName = "subarch";

static void addSubject(DiagnosticInfoOptimizationBase &Remark,
                       const Function &Kernel, const Arch &Processor) {
  Remark << "kernel '" << NV("Kernel", sourceName(Kernel.getName())) << "' on "
         << NV("Target", Processor.Name) << ": ";
}

static void addValues(DiagnosticInfoOptimizationBase &Remark,
                      const LaunchFacts &Facts) {
  if (ValueRanges Ranges = Facts.Arguments; !Ranges.empty())
    Remark << ", arguments " << NV("Arguments", formatRanges(Ranges));
  if (!Facts.Conditions.empty())
    Remark << ", with " << NV("Conditions", Facts.ConditionFacts::describe());
}

void subarch::remarkOnBound(const KernelFacts &K,
                            ArrayRef<LaunchSite> Launches) {
  if (!OptimizationRemarkEmitter::allowExtraAnalysis(K.Kernel, PassName))
    return;
  LaunchFacts Facts = K.all();
  OptimizationRemark Remark(PassName, "Bound", &K.Kernel);
  addSubject(Remark, K.Kernel, K.Processor);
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
  addValues(Remark, Facts);
  K.Kernel.getContext().diagnose(Remark);
}

void subarch::remarkOnMissedProof(const KernelFacts &K, const Obstacle &Cause) {
  if (!OptimizationRemarkEmitter::allowExtraAnalysis(K.Kernel, PassName))
    return;
  OptimizationRemarkMissed Remark(PassName, "NotProved",
                                  K.Kernel.getSubprogram(),
                                  &K.Kernel.getEntryBlock());
  addSubject(Remark, K.Kernel, K.Processor);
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

void subarch::remarkOnCopy(const Function &Original, const Arch &Processor,
                           const KernelSummary &Copy, const Obstacle &Cause) {
  if (!OptimizationRemarkEmitter::allowExtraAnalysis(Original, PassName))
    return;
  OptimizationRemark Made(PassName, "Copy", &Original);
  OptimizationRemarkMissed Missed(PassName, "NoCopy", Original.getSubprogram(),
                                  &Original.getEntryBlock());
  DiagnosticInfoOptimizationBase &Remark =
      !Cause ? static_cast<DiagnosticInfoOptimizationBase &>(Made) : Missed;
  addSubject(Remark, Original, Processor);
  if (!Cause)
    Remark << "copy '" << NV("Copy", sourceName(Copy.Name)) << "'";
  else
    Remark << "no copy";
  Remark << " for block " << NV("Block", formatShape(Copy.Guard.Block))
         << ", grid " << NV("Grid", formatShape(Copy.Guard.Grid));
  addValues(Remark, Copy.Guard);
  SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      Divisors;
  for (const Divisor &D : Copy.Divisors)
    Divisors.insert(D.Value.str());
  if (!Divisors.empty())
    Remark << ", dividing by " << NV("Divisors", join(Divisors, " and "));
  StringRef Reason = Copy.Detail;
  Reason.consume_front(CopyDetail);
  Remark << (!Cause ? "; from " : ": ")
         << NV("Reason", !Cause ? Reason.str() : Cause.cause());
  Original.getContext().diagnose(Remark);
}
