//===- NVCCFlags.cpp - -arch, -code and -gencode --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Arch/NVCCFlags.h"
#include "SingleWordNames.h"
#include "subarch/Arch/Compatibility.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;

using WarnFunction = function_ref<void(const Twine &)>;

static bool isArch(StringRef Name) {
  return Name == "-arch" || Name == "--gpu-architecture";
}
static bool isCode(StringRef Name) {
  return Name == "-code" || Name == "--gpu-code";
}

bool NVCCFlags::isFlag(StringRef Name) {
  return isArch(Name) || isCode(Name) || Name == "-gencode" ||
         Name == "--generate-code";
}

void NVCCFlags::add(StringRef Name, StringRef Value) {
  std::string Bare;
  copy_if(Value, std::back_inserter(Bare),
          [](char C) { return !StringRef("[]\"'\\ ").contains(C); });
  (isArch(Name) ? Archs : isCode(Name) ? Codes : Pairs).push_back(Bare);
}

/// sm_N is code and compute_N is PTX; nvcc takes no other spelling.
static Expected<Target> parseImage(StringRef Name) {
  if (Name.starts_with("lto_"))
    return createStringError(quote(Name) +
                             " is nvcc's own IR, which LLVM cannot "
                             "write; use sm_" +
                             Name.substr(4));
  StringRef Number = Name;
  bool IsVirtual = Number.consume_front("compute_");
  if (!IsVirtual && !Number.consume_front("sm_"))
    return createStringError("nvcc's flags take names such as sm_80 and "
                             "compute_80, not " +
                             quote(Name));
  const Arch *A = findArch("sm_" + Number.str());
  if (!A)
    return unknownName(Name, "sm_" + Number.str());
  return Target{A, {}, {}, !IsVirtual, IsVirtual};
}

static bool buildsFrom(const Arch &Source, const Arch &Code,
                       const Toolchain &Tools) {
  constexpr unsigned FirstWithAnyFamily = 132;
  if (!compilesFor(Source, Code))
    return false;
  if (Source.NV.Suffix == 'a')
    return Code.NV.Suffix == 'a';
  return Code.NV.Suffix != 'f' ||
         Code.NV.Number / 10 == Source.NV.Number / 10 || !Tools.CUDA ||
         Tools.CUDA >= FirstWithAnyFamily;
}

static Error addCodes(TargetList &List, StringRef ArchName,
                      ArrayRef<StringRef> Codes, const Toolchain &Tools,
                      WarnFunction Warn) {
  Expected<Target> From = parseImage(ArchName);
  if (!From)
    return From.takeError();
  if (From->Code)
    return createStringError(
        "with a code list, the arch must be virtual; write compute_" +
        From->cpu().substr(3) + " for " + ArchName);
  const Arch &Source = *From->Processor;
  for (StringRef Code : Codes) {
    Expected<Target> T = parseImage(Code);
    if (!T)
      return T.takeError();
    if (T->PTX ? T->Processor != &Source
               : !buildsFrom(Source, *T->Processor, Tools))
      return createStringError("code=" + Code +
                               " cannot be built from arch=" + ArchName +
                               "; use arch=compute_" + T->cpu().substr(3));
    // Code from a family's PTX is for that family.
    if (Source.NV.Suffix == 'f' && !T->Processor->NV.Suffix)
      T->Processor = findArch(T->cpu().str() + "f");
    if (T->Processor != &Source)
      T->Virtual = &Source;
    for (const Target &Known : List)
      if (Known.sameID(*T) && &Known.source() != &T->source())
        Warn(T->cpu() + " is asked for from two virtual architectures; it is "
                        "built once, from the newer");
    List.add(*T);
  }
  return Error::success();
}

static Error addPair(TargetList &List, StringRef Pair, const Toolchain &Tools,
                     WarnFunction Warn) {
  SmallVector<StringRef> Archs, Codes, *Current = nullptr;
  for (StringRef Item : split(Pair, ',')) {
    if (Item.consume_front("arch="))
      Current = &Archs;
    else if (Item.consume_front("code="))
      Current = &Codes;
    (Current ? *Current : Archs).append(Current ? 1 : 2, Item);
  }
  if (Archs.size() != 1 || Codes.empty())
    return createStringError("bad -gencode " + quote(Pair) +
                             "; write it as in arch=compute_80,code=sm_80");
  return addCodes(List, Archs.front(), Codes, Tools, Warn);
}

static Error addLoneArch(TargetList &List, StringRef Name,
                         const Toolchain &Tools) {
  if (Name == "all" || Name == "all-major" || Name == "native") {
    auto Set = parseWord(Name, {"-arch", Vendor::NVIDIA}, Tools);
    if (!Set)
      return Set.takeError();
    List.add(**Set);
    return Error::success();
  }
  Expected<Target> T = parseImage(Name);
  if (!T)
    return T.takeError();
  T->PTX = true;
  List.add(*T);
  // nvcc adds PTX that later GPUs can compile.
  if (T->Processor->NV.Suffix)
    List.add({findArch(T->cpu().drop_back()), {}, {}, false, true});
  return Error::success();
}

Expected<TargetList>
NVCCFlags::resolve(const Toolchain &Tools,
                   function_ref<void(const Twine &)> Warn) const {
  TargetList List;
  if (Archs.empty() && !Codes.empty())
    return createStringError(
        "-code needs -arch, as in -arch=compute_80 -code=sm_80");
  if (!all_equal(Archs))
    Warn("-arch is given more than once; as in nvcc, only the last counts");
  std::string AllCodes = join(Codes, ",");
  if (!Archs.empty())
    if (Error E = Codes.empty()
                      ? addLoneArch(List, Archs.back(), Tools)
                      : addCodes(List, Archs.back(),
                                 SmallVector<StringRef>(split(AllCodes, ',')),
                                 Tools, Warn))
      return E;
  for (StringRef Pair : Pairs)
    if (Error E = addPair(List, Pair, Tools, Warn))
      return E;
  return List;
}
