//===- SecondIdentity.cpp - May a kernel be known twice? ------------------===//

#include "SecondIdentity.h"

using namespace llvm;
using namespace subarch;

uint32_t subarch::defaultSharedLimit(const KernelFacts &K,
                                     const DeviceEffects &Device) {
  if (!K.Processor.traits().HasSharedOptIn)
    return Interval::Unbounded;
  uint64_t Limit = K.Processor.SharedPerBlock;
  return Limit - std::min(Limit, Device.staticSharedOf(K.Kernel));
}

std::string subarch::whyNoSecondIdentity(Identity Kind,
                                         const KernelEntry &Entry,
                                         const IdentityEvidence &Evidence) {
  const HandleUses &Handle = Entry.Handle;
  Effects Code = Evidence.Code;
  bool IsStub = Kind == Identity::PrivateStub;
  if (Handle.IsReplaceable)
    return "it is weak, so the linker may replace it";
  if (Code.has(Effects::CallsUnknown))
    return "it calls code that is out of sight";
  if ((IsStub || Handle.IsShared) && Code.has(Effects::UsesImage))
    return "it may run from another file's image, whose device variables it "
           "would no longer share";
  // A cluster's size can be a setting, which any file may make.
  if (Evidence.HasCluster || Code.has(Effects::UsesClusters))
    return "it uses clusters";
  if (Code.has(Effects::Waits))
    return "its blocks may wait for each other, so the program may count on "
           "how many are resident";
  // A guard runs the original for a launch that needs more shared memory.
  if (Handle.SetsOther || (IsStub && Handle.SetsMemory))
    return "this file sets attributes on its handle";
  if (IsStub && Handle.HasLaunchAttributes)
    return "it is launched cooperatively or with attributes, which may rest on "
           "what another file set or asked";
  if (IsStub && any_of(Entry.Launches, [&](const LaunchSite &Site) {
        return Site.Shared.Max > Evidence.DefaultShared;
      }))
    return "it may need more shared memory than the default, which another "
           "file may have allowed on its shared stub";
  if (!IsStub && Code.has(Effects::DefinesSymbol))
    return "its inline assembly defines a symbol";
  if (!Evidence.Dissenter.empty())
    return ("it cannot have one on " + Evidence.Dissenter).str();
  return "";
}
