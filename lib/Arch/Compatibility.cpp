//===- Compatibility.cpp - Which image runs on a GPU ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Arch/Compatibility.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;

/// The number that orders an architecture; a renamed one has its newer name's.
static unsigned rankOf(const Arch &A) {
  const Arch *Other = otherName(A);
  return std::max(A.NV.Number, Other ? Other->NV.Number : 0);
}

bool subarch::compilesFor(const Arch &Source, const Arch &GPU) {
  unsigned From = rankOf(Source), To = rankOf(GPU);
  if (!Source.traits().HasPTX || !GPU.traits().HasPTX)
    return false;
  if (Source.NV.Suffix == 'a')
    return From == To;
  if (Source.NV.Suffix == 'f')
    return From / 10 == To / 10 && From <= To;
  return Source.NV.Number <= To;
}

/// Why machine code for \p Built runs on \p Device, or "" if it does not.
static std::string whyCubinRuns(const Target &Built, const Target &Device) {
  const Arch &Image = *Built.Processor, &GPU = *Device.Processor;
  unsigned From = Image.NV.Number, To = GPU.NV.Number;
  if (From == To)
    return "it is built for this architecture";
  // NVIDIA promises nothing among Tegra parts, or between them and others.
  if (Image.NV.Suffix == 'a' || Image.NV.IsTegra || GPU.NV.IsTegra ||
      From / 10 != To / 10 || From > To)
    return "";
  return "machine code runs on later GPUs of the same major version";
}

static std::string whyCodeObjectRuns(const Target &Image, const Target &GPU) {
  bool IsGeneric = GPU.Processor->AMD.CoveredBy == Image.cpu();
  if (Image.Processor != GPU.Processor && !IsGeneric)
    return "";
  std::string Reason = IsGeneric ? "the generic target covers this processor"
                                 : "it is built for this processor";
  for (auto [Feature, Name] : {std::pair{&Target::SRAMECC, "sramecc"},
                               std::pair{&Target::XNACK, "xnack"}}) {
    if (!(Image.*Feature))
      continue;
    if (!(GPU.*Feature))
      Reason += std::string(", provided that the GPU has ") + Name +
                (*(Image.*Feature) ? " on" : " off");
    else if (Image.*Feature != GPU.*Feature)
      return "";
  }
  return Reason;
}

static Match matchImage(const Target &Device, const Target &Image) {
  const Arch &A = *Image.Processor, &GPU = *Device.Processor;
  if (A.Maker != GPU.Maker)
    return {};
  auto *WhyRuns = byVendor(A.Maker, whyCubinRuns, whyCodeObjectRuns);
  std::string Reason = Image.Code ? WhyRuns(Image, Device) : "";
  if (!Reason.empty())
    return {Match::Native, Image, Reason};
  if (Image.PTX && compilesFor(A, GPU))
    return {Match::JIT, Image,
            "no machine code fits, so the driver compiles this PTX when the "
            "program starts"};
  return {};
}

/// Runtimes take the newest and most specific image that fits.
static auto preferenceOf(const Match &M, const Target &Device) {
  const Target &T = *M.Image;
  bool IsCertain = (!T.XNACK || Device.XNACK) && (!T.SRAMECC || Device.SRAMECC);
  char Suffix = T.Processor->NV.Suffix;
  return std::tuple(M.Verdict, IsCertain, T.Processor->NV.Number,
                    Suffix == 'a' ? 2 : Suffix == 'f',
                    !T.Processor->isGeneric(), T.features().size());
}

Match subarch::matchImages(const Target &Device, const TargetList &Images) {
  Match Best;
  SmallVector<std::string> Names;
  for (const Target &Image : Images) {
    append_range(Names, Image.imageNames());
    Match M = matchImage(Device, Image);
    if (M.Image &&
        (!Best.Image || preferenceOf(Best, Device) < preferenceOf(M, Device)))
      Best = M;
  }
  if (!Best.Image)
    Best.Reason = Names.empty() ? "there is no image for it"
                                : "it can run none of " + join(Names, ", ");
  return Best;
}
