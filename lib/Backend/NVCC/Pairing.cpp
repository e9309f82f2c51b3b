//===- Pairing.cpp - Finds clang's kernels in nvcc's PTX ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Pairing.h"
#include "subarch/Facts/SourceNames.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

Pairing::Pairing(const StringSet<> &InPTX, ArrayRef<KernelEntry> OnHost) {
  for (StringRef Symbol : InPTX.keys()) {
    std::string Signature = portableName(Symbol);
    // Each compiler numbers such types in its own way.
    bool IsNumbered =
        any_of(std::array{"'lambda", "'unnamed", "$_"}, [&](StringRef Mark) {
          return StringRef(Signature).contains(Mark);
        });
    auto [Entry, IsNew] = BySignature.try_emplace(Signature, Symbol);
    if (IsNumbered || !IsNew)
      Entry->second.clear();
  }
  StringSet<> Seen;
  for (const KernelEntry &Kernel : OnHost)
    if (std::string Signature = portableName(Kernel.Name);
        !Seen.insert(Signature).second)
      BySignature[Signature].clear();
}

StringRef Pairing::find(StringRef Symbol) const {
  auto Found = BySignature.find(portableName(Symbol));
  return Found == BySignature.end() ? StringRef() : Found->second;
}

void nvcc::keepBlocks(KernelEntry &Entry) {
  if (Entry.NeedsPrivateStub || Entry.Cause.Kind == Obstacle::SharedStub) {
    Entry.Proved = Entry.NeedsPrivateStub = false;
    Entry.Cause = Obstacle::SharedByNVCC;
  }
  for (LaunchSite &Site : Entry.Launches)
    std::tie(Site.Grid, Site.Arguments, Site.Relations) =
        std::tuple(Shape(), ArgumentFacts(), ConditionFacts());
}
