//===- RecordedFacts.cpp - Launch facts as attributes ---------------------===//

#include "subarch/Analysis/Device/RecordedFacts.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace subarch;

static constexpr StringLiteral BlockKey = "subarch.block";
static constexpr StringLiteral GridKey = "subarch.grid";
static constexpr StringLiteral ThreadsKey = "subarch.threads";
static constexpr StringLiteral UniformKey = "subarch.uniform";
static constexpr StringLiteral ClusterKey = "subarch.cluster";
static constexpr StringLiteral ArgumentsKey = "subarch.arguments";
static constexpr StringLiteral OriginKey = "subarch.origin";

LaunchFacts subarch::recordedFacts(const Function &F) {
  LaunchFacts Facts;
  if (!F.hasFnAttribute(BlockKey))
    return Facts;
  auto Get = [&](StringRef Key) {
    return F.getFnAttribute(Key).getValueAsString();
  };
  Facts.Block = parseShape(Get(BlockKey)).value_or(Shape());
  Facts.Grid = parseShape(Get(GridKey)).value_or(Shape());
  Facts.Threads = Interval::parse(Get(ThreadsKey)).value_or(Interval());
  Facts.Uniform = F.hasFnAttribute(UniformKey);
  Facts.Cluster = asExact(parseShape(Get(ClusterKey)).value_or(Shape()));
  Facts.Arguments = parseArguments(Get(ArgumentsKey));
  Facts.Origins = parseOrigins(Get(OriginKey));
  return Facts;
}

void subarch::addFactAttributes(AttrBuilder &Builder,
                                const LaunchFacts &Facts) {
  Builder.addAttribute(BlockKey, formatShape(Facts.Block));
  Builder.addAttribute(GridKey, formatShape(Facts.Grid));
  Builder.addAttribute(ThreadsKey, Facts.Threads.str());
  Builder.addAttribute(OriginKey, formatOrigins(Facts.Origins));
  if (!Facts.Arguments.empty())
    Builder.addAttribute(ArgumentsKey, formatArguments(Facts.Arguments));
  if (Facts.Uniform)
    Builder.addAttribute(UniformKey);
  if (Facts.Cluster)
    Builder.addAttribute(ClusterKey, formatShape(exactShape(*Facts.Cluster)));
}

void subarch::eraseRecordedFacts(Function &F) {
  if (!F.hasFnAttribute(BlockKey))
    return;
  AttributeMask Mask;
  for (StringRef Key : {BlockKey, GridKey, ThreadsKey, UniformKey, ClusterKey,
                        ArgumentsKey, OriginKey})
    Mask.addAttribute(Key);
  F.removeFnAttrs(Mask);
}

bool subarch::hasRecordedArguments(const Function &F) {
  return F.hasFnAttribute(ArgumentsKey);
}
