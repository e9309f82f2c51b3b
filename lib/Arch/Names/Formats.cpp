//===- Formats.cpp - Targets as each build tool spells them ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Arch/Formats.h"
#include "SingleWordNames.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;

using Text = Expected<std::string>;

/// formatTargets() puts the start of the sentence before it.
static Error cannotSay(const Twine &What) { return createStringError(What); }

static Error onlyPTX(const Target &T) {
  return cannotSay("PTX without code (" + T.ptxName() + "); add " + T.cpu());
}

/// "90a" for sm_90a.
static std::string numberOf(const Target &T) { return T.cpu().substr(3).str(); }

static Text spellClang(const Target &T) {
  if (!T.Code)
    return onlyPTX(T);
  return "--offload-arch=" + T.name() +
         (T.PTX ? " --cuda-include-ptx=" + T.name() : "");
}

static Text spellLLC(const Target &T) {
  if (T.PTX)
    return cannotSay("that a program embeds PTX; name " + T.cpu() + " alone");
  std::string Features = join(T.features(), ",");
  return ("-mtriple=" + T.triple() + " -mcpu=" + T.cpu()).str() +
         (Features.empty() ? "" : " -mattr=" + Features);
}

static Text spellNVCC(const Target &T) {
  if (!T.Processor->traits().HasPTX)
    return cannotSay("the " + vendorName(T.vendor()) + " target " + T.name() +
                     "; leave it out");
  // There is no compute_21.
  StringRef Source =
      T.source().NV.Number == 21 ? "20" : T.source().Name.substr(3);
  if (T.PTX && T.Processor->NV.Number == 21)
    return cannotSay("PTX for sm_21; use compute_20");
  SmallVector<std::string> Flags;
  if (T.Code)
    Flags.push_back("-gencode arch=compute_" + Source.str() +
                    ",code=" + T.name());
  if (T.PTX)
    Flags.push_back("-gencode arch=" + T.ptxName() + ",code=" + T.ptxName());
  return join(Flags, " ");
}

static Text spellCMake(const Target &T) {
  if (!T.Processor->traits().HasPTX)
    return T.name();
  return numberOf(T) + (!T.PTX ? "-real" : !T.Code ? "-virtual" : "");
}

static Text spellKokkos(const Target &T) {
  if (!T.Code)
    return onlyPTX(T);
  std::string Name = kokkosName(T);
  if (Name.empty() || !T.features().empty())
    return cannotSay(T.name() + ", for which Kokkos has no name");
  return "-DKokkos_ARCH_" + Name + "=ON";
}

static Text spellTorch(const Target &T) {
  if (!T.Processor->traits().HasPTX)
    return T.name();
  if (!T.Code)
    return onlyPTX(T);
  if (T.Processor->NV.Suffix == 'f')
    return cannotSay("the family target " + T.name() + "; drop the f");
  return formatVersion(T.Processor->NV.Number) +
         (T.Processor->NV.Suffix ? "a" : "") + (T.PTX ? "+PTX" : "");
}

static Text spellSpack(const Target &T) {
  if (!T.Code)
    return onlyPTX(T);
  if (T.Processor->NV.Number == 88)
    return cannotSay("sm_88, for which Spack has no value");
  return T.Processor->traits().HasPTX ? numberOf(T) : T.name();
}

namespace {

struct Format {
  StringLiteral Name;
  Text (*Spell)(const Target &);
  StringLiteral Separator;
  enum { Anything, OneVendor, OneTarget, ByVendor } Takes;
};

} // namespace

static constexpr Format Formats[] = {
    {"clang", spellClang, " ", Format::Anything},
    {"llc", spellLLC, "\n", Format::Anything},
    {"nvcc", spellNVCC, " ", Format::Anything},
    {"cmake", spellCMake, ";", Format::OneVendor},
    {"kokkos", spellKokkos, "", Format::OneTarget},
    {"torch", spellTorch, ";", Format::OneVendor},
    {"spack", spellSpack, ",", Format::ByVendor}};

std::vector<StringRef> subarch::toolFormats() {
  std::vector<StringRef> Names;
  for (const auto &F : Formats)
    Names.push_back(F.Name);
  return Names;
}

static Text spellList(const TargetList &Targets, const Format &F) {
  if (F.Takes == Format::OneVendor && Targets.isMixed())
    return cannotSay("both vendors in one list; resolve each apart");
  if (F.Takes == Format::OneTarget && Targets.size() > 1)
    return cannotSay("more than one GPU; build once for each");
  for (const Target &A : Targets)
    for (const Target &B : Targets)
      if (F.Name == "nvcc" && A.Code && B.Code && A.name() + "f" == B.name())
        return cannotSay("code for both " + A.name() + " and " + B.name() +
                         "; keep the second");
  SmallVector<std::string> Items;
  for (const Target &T : Targets)
    if (Error E = F.Spell(T).moveInto(Items.emplace_back()))
      return E;
  return join(Items, F.Separator);
}

static Text spellByVendor(const TargetList &Targets, const Format &F) {
  SmallVector<std::string> Lists;
  for (Vendor V : AllVendors) {
    Text List = spellList(Targets.only(V), F);
    if (!List)
      return List;
    if (!List->empty())
      Lists.push_back(traitsOf(V).SpackVariant.str() + *List);
  }
  return join(Lists, " ");
}

Text subarch::formatTargets(const TargetList &Targets, StringRef Name) {
  const Format *F =
      find_if(Formats, [&](const Format &F) { return F.Name == Name; });
  if (F == std::end(Formats))
    return createStringError("unknown format '" + Name + "'");
  Text Result = F->Takes == Format::ByVendor ? spellByVendor(Targets, *F)
                                             : spellList(Targets, *F);
  if (!Result)
    return createStringError("the " + Name + " format cannot say " +
                             toString(Result.takeError()));
  return Result;
}
