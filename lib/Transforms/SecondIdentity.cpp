//===- SecondIdentity.cpp - May a kernel be known twice? ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SecondIdentity.h"

using namespace llvm;
using namespace subarch;

Obstacle subarch::whyNoSecondIdentity(Identity Kind, const KernelEntry &Entry,
                                      const IdentityEvidence &Evidence) {
  const HandleUses &Handle = Entry.Handle;
  Effects Code = Evidence.Code;
  bool IsStub = Kind == Identity::PrivateStub;
  if (Handle.IsReplaceable)
    return Obstacle::Weak;
  if (Code.has(Effects::CallsUnknown))
    return Obstacle::UnknownCall;
  if ((IsStub || Entry.HasSharedStub) && Code.has(Effects::UsesImage))
    return Obstacle::UsesImage;
  // A cluster's size can be a setting, which any file may make.
  if (Evidence.HasCluster || Code.has(Effects::UsesClusters))
    return Obstacle::UsesClusters;
  if (Code.has(Effects::Waits))
    return Obstacle::Waits;
  // A guard runs the original for a launch that needs more shared memory.
  if (Handle.SetsOther || (IsStub && Handle.SetsMemory))
    return Obstacle::SetsAttributes;
  if (IsStub && Handle.HasLaunchAttributes)
    return Obstacle::LaunchAttributes;
  if (IsStub && any_of(Entry.Launches, [&](const LaunchSite &Site) {
        return Site.Shared.Max > Evidence.DefaultShared;
      }))
    return Obstacle::NeedsShared;
  if (!IsStub && Code.has(Effects::DefinesSymbol))
    return Obstacle::DefinesSymbol;
  if (!Evidence.OtherTarget.empty())
    return {Obstacle::OtherTarget, Evidence.OtherTarget};
  return Obstacle::None;
}
