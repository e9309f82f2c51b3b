//===- SingleWordNames.cpp - Names that are one word ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SingleWordNames.h"
#include "subarch/Arch/Detect.h"
#include "subarch/Arch/Products.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;

using MaybeTargets = Expected<std::optional<TargetList>>;

static std::optional<TargetList> listOf(const Target &T) {
  TargetList List;
  List.add(T);
  return List;
}

Error subarch::unknownName(StringRef Name, StringRef AsArch) {
  std::vector<StringRef> Known;
  for (const Arch &A : allArchs()) {
    Known.push_back(A.Name);
    if (AsArch.empty())
      Known.push_back(A.Family);
  }
  for (const ArchAlias &A : allAliases())
    Known.push_back(A.Alias);
  append_range(Known, std::array{"native", "all-major"});

  // Another digit is another GPU, unless the word can only be a target's name.
  StringRef Typed = AsArch.empty() ? Name : AsArch;
  StringRef Best = nearestWord(Typed, Known);
  if (!isTypo(Typed, Best) &&
      (AsArch.empty() || isDigit(Name.front()) || Typed.ends_with("x") ||

       Typed.edit_distance_insensitive(Best) > 1))
    Best = AsArch.empty() ? nearestProduct(Name) : "";
  return createStringError("unknown GPU " + quote(Name) +
                           (Best.empty()
                                ? "; see 'subarch list'"
                                : "; did you mean " + quote(Best) + "?"));
}

static Error addFeature(Target &T, StringRef Feature) {
  StringRef Name = Feature.rtrim("+-");
  bool IsXNACK = Name == "xnack";
  if ((!IsXNACK && Name != "sramecc") || Name.size() + 1 != Feature.size())
    return createStringError("unknown target ID feature " + quote(Feature) +
                             "; write xnack+, xnack-, sramecc+ or sramecc-");
  if (!(IsXNACK ? T.Processor->AMD.HasXNACK : T.Processor->AMD.HasSRAMECC))
    return createStringError(T.cpu() + " has no " + Name +
                             " feature; remove ':" + Feature + "'");
  std::optional<bool> &Setting = IsXNACK ? T.XNACK : T.SRAMECC;
  if (Setting)
    return createStringError(Name + " is given twice for " + T.cpu() +
                             "; keep one");
  Setting = Feature.back() == '+';
  return Error::success();
}

Expected<Target> subarch::parseTargetID(StringRef ID) {
  std::string Lower = ID.lower();
  SmallVector<StringRef> Parts(split(Lower, ':'));
  Target T{findArch(Parts.front())};
  if (!T.Processor)
    return unknownName(ID.split(':').first, Parts.front());
  for (StringRef Feature : drop_begin(Parts))
    if (Error E = addFeature(T, Feature))
      return E;
  return T;
}

/// A number that is a target's but for its spelling is never a card's model.
static Error checkBareNumber(StringRef Word, const Dialect &Home) {
  SmallVector<std::string> Meant;
  if (Word.empty() || !all_of(Word, isDigit) || findArch("sm_" + Word.str()))
    return Error::success();
  if (std::string Name = "sm_" + Word.drop_back().str();
      Word.back() == '0' && findArch(Name))
    Meant.push_back(Name + ", as __CUDA_ARCH__ spells it");
  if (Home.allows(Vendor::AMD) && findArch("gfx" + Word.str()))
    Meant.push_back("gfx" + Word.str());
  if (Meant.empty())
    return Error::success();
  return createStringError(quote(Word) + " may mean " + join(Meant, ", or ") +
                           "; write the name of the target, or of the card");
}

/// sm_86, SM86, compute_86, 8.6, 86, 86-real and 86-virtual.
static MaybeTargets parseNVIDIA(StringRef Typed, StringRef Word,
                                const Dialect &Home) {
  if (Error E = checkBareNumber(Word, Home))
    return E;
  bool IsReal = Word.consume_front("sm"),
       IsVirtual = !IsReal && Word.consume_front("compute");
  bool HasPrefix = IsReal || IsVirtual;
  if (HasPrefix && !Word.consume_front("_"))
    Word.consume_front("-");
  if (!HasPrefix) {
    IsReal = Word.consume_back("-real");
    IsVirtual = !IsReal && Word.consume_back("-virtual");
  }
  auto [Major, Minor] = Word.split('.');
  std::string Number = (Major + Minor).str();
  StringRef Digits = StringRef(Number).take_while(isDigit);
  bool IsDotted = Major != Word;
  if (Digits.empty() || Number.size() > Digits.size() + 1 ||
      (IsDotted && Digits.size() != Major.size() + 1))
    return std::nullopt;

  Target T{findArch("sm_" + Number)};
  if (!T.Processor) {
    // 2080 and 940m are models.
    if (!IsReal && !IsVirtual && !IsDotted && !Home.Maker &&
        !findProducts(Typed).empty())
      return std::nullopt;
    return Digits.size() > 3 && !HasPrefix && !Home.Maker
               ? MaybeTargets(std::nullopt)
               : unknownName(Typed, "sm_" + Number);
  }
  T.Code = !IsVirtual;
  T.PTX =
      IsVirtual || (!IsReal && !IsDotted && !Home.has(Dialect::NumberIsCode));
  return listOf(T);
}

/// The processor in 9.0.10, amdgpu9.0a, or an ISA name with a triple.
static std::string amdProcessorOf(StringRef Word, const Dialect &Home) {
  if (size_t At = Word.find("-gfx");
      At != StringRef::npos && Word.starts_with("amdg"))
    return Word.substr(At + 1).str();
  if (Word.starts_with("amdgpu"))
    return processorInTriple(Word);
  if (Home.Maker == Vendor::AMD && !Word.empty() && isDigit(Word.front()) &&
      all_of(Word, isHexDigit))
    return "gfx" + Word.str();
  SmallVector<StringRef> Parts(split(Word, '.'));
  unsigned Major = 0, Minor = 0, Step = 0;
  if (Parts.size() == 3 && to_integer(Parts[0], Major, 10) &&
      to_integer(Parts[1], Minor, 10) && Minor < 10 &&
      (to_integer(Parts[2], Step, 10) || to_integer(Parts[2], Step, 16)) &&
      Step < 16)
    return "gfx" + utostr(Major) + utostr(Minor) + utohexstr(Step, true);
  return Word.starts_with("gfx") || findArch(Word) ? Word.str() : "";
}

static MaybeTargets parseAMD(StringRef Typed, StringRef Word,
                             const Dialect &Home) {
  StringRef Name = Word.split(':').first;
  std::string Processor = amdProcessorOf(Name, Home);
  if (Processor.empty())
    return std::nullopt;
  if (!findArch(Processor))
    return unknownName(Typed.split(':').first, Processor);
  Expected<Target> T =
      parseTargetID(Processor + Word.substr(Name.size()).str());
  if (!T)
    return T.takeError();
  return listOf(*T);
}

std::string subarch::kokkosName(const Target &T) {
  static constexpr StringLiteral Named[] = {
      "sm_30",   "sm_32",   "sm_35",   "sm_37",   "sm_50",   "sm_52",
      "sm_53",   "sm_60",   "sm_61",   "sm_70",   "sm_72",   "sm_75",
      "sm_80",   "sm_86",   "sm_87",   "sm_89",   "sm_90",   "sm_100",
      "sm_103",  "sm_107",  "sm_120",  "sm_121",  "gfx906",  "gfx908",
      "gfx90a",  "gfx942",  "gfx950",  "gfx1030", "gfx1100", "gfx1101",
      "gfx1103", "gfx1151", "gfx1152", "gfx1201"};
  const Arch &A = *T.Processor;
  if (!is_contained(Named, A.Name))
    return "";
  return byVendor(A.Maker, A.Family.upper() + utostr(A.NV.Number),
                  "AMD_" + A.Name.upper() + (T.IsAPU ? "_APU" : ""));
}

static MaybeTargets parseKokkos(StringRef Typed, StringRef Word,
                                const Dialect &Home) {
  Word.consume_front("-d");
  bool IsKokkos =
      Word.consume_front("kokkos_arch_") || Home.has(Dialect::Kokkos);
  auto [Variable, Value] = Word.split('=');
  if (IsKokkos && Variable != Word &&
      !is_contained({"on", "1", "true", "yes"}, Value))
    return createStringError(quote(Typed) + " turns a GPU off; leave it out");
  StringRef Name = IsKokkos ? Variable : Word;
  Name.consume_back(":bool");
  if (Name == "amd_gfx942_apu")
    return listOf({findArch("gfx942"), {}, {}, true, false, nullptr, true});
  if (IsKokkos && (Name == "kepler" || Name == "maxwell"))
    Name = Name == "kepler" ? "kepler35" : "maxwell50";

  for (const Arch &A : allArchs()) {
    StringRef Number = A.Name.drop_front(3);
    if (byVendor(
            A.Maker, !A.NV.Suffix && Name == A.Family.lower() + Number.str(),
            Name == "amd_" + A.Name.str() ||
                Name == (Number.size() == 3 ? "vega" : "navi") + Number.str()))
      return listOf({&A, {}, {}, true, A.traits().HasPTX});
  }
  if (!IsKokkos)
    return std::nullopt;
  std::vector<std::string> Names;
  for (const Arch &A : allArchs())
    Names.push_back(kokkosName({&A}));
  return createStringError(
      "unknown Kokkos GPU " + quote(Typed) +
      didYouMean(Name, std::vector<StringRef>(Names.begin(), Names.end())));
}

/// A family's discrete members, or with +Tegra the others.
static MaybeTargets parseFamily(StringRef Word, const Dialect &Home,
                                const Toolchain &Tools) {
  bool Integrated = Word.consume_back("+tegra");
  if (Word == "kepler+tesla")
    return listOf({findArch("sm_37")});
  bool HasPTX = Home.has(Dialect::FamilyHasPTX) && !Integrated;
  if (Word == "kepler" && HasPTX)
    return listOf({findArch("sm_35"), {}, {}, true, true});
  Word = Word == "lovelace" || Word == "adalovelace" ? "ada" : Word;
  SmallVector<const Arch *> Members, Chosen;
  for (const Arch &A : allArchs())
    if (!A.NV.Suffix && !A.isGeneric() &&
        any_of(split(A.Family, '/'), [&](StringRef Family) {
          return Family.equals_insensitive(Word) ||
                 (Word == "cdna" && Family == "CDNA1") ||
                 (Word == "rdna" && Family == "RDNA1");
        }))
      Members.push_back(&A);
  copy_if(Members, std::back_inserter(Chosen), [&](const Arch *A) {
    return Integrated
               ? A->NV.IsTegra && is_contained(Toolchain().nvidiaArchs(), A)
               : byVendor(A->Maker, A->NV.IsDiscrete, !A->AMD.IsAPU);
  });
  if (Chosen.empty() && !Integrated)
    Chosen = Members;
  if (Chosen.empty())
    return std::nullopt;

  // If none can be built, the caller's check says why.
  bool Some = any_of(Chosen, [&](const Arch *A) { return Tools.builds(*A); });
  TargetList List;
  for (const Arch *A : Chosen)
    if (!Some || Tools.builds(*A))
      List.add({A});
  if (const Arch *Newest = std::prev(List.end())->Processor;
      HasPTX && Newest->traits().HasPTX)
    List.add({Newest, {}, {}, false, true});
  return List;
}

/// As nvcc does, with PTX for the newest major, which later GPUs can compile.
static TargetList nvidiaSet(const Toolchain &Tools, unsigned From,
                            bool MajorsOnly) {
  TargetList List;
  const Arch *NewestMajor = nullptr;
  for (const Arch *A : Tools.nvidiaArchs()) {
    bool IsMajor = A->NV.Number % 10 == 0;
    if (A->NV.Number < From || (MajorsOnly && !IsMajor && !List.empty()))
      continue;
    if (IsMajor || List.empty())
      NewestMajor = A;
    List.add({A});
  }
  if (NewestMajor)
    List.add({NewestMajor, {}, {}, false, true});
  return List;
}

static MaybeTargets parseRange(StringRef Typed, Dialect Home,
                               const Toolchain &Tools) {
  Home.Habits = Dialect::NumberIsCode;
  MaybeTargets Start = parseWord(Typed.drop_back(2), Home, Tools);
  if (!Start || !*Start || (*Start)->empty())
    return Start;
  TargetList List = **Start;
  const Arch &First = *List.front().Processor;
  if (First.traits().HasPTX) {
    List.add(nvidiaSet(Tools, First.NV.Number, false));
    return List;
  }
  for (const Arch *A = &First + 1; A != allArchs().end(); ++A)
    if (A->Maker == First.Maker && !A->isGeneric() && Tools.builds(*A))
      List.add({A});
  return List;
}

static MaybeTargets parseNative(const Dialect &Home) {
  Expected<std::vector<Target>> GPUs = detectGPUs(Home.Maker);
  if (!GPUs)
    return GPUs.takeError();
  if (GPUs->empty())
    return createStringError(NoGPUMessage);
  TargetList List;
  for (const Target &GPU : *GPUs)
    List.add(GPU);
  return List;
}

static MaybeTargets parseLower(StringRef Typed, StringRef Word,
                               const Dialect &Home, const Toolchain &Tools) {
  if (Word == "native")
    return parseNative(Home);
  if (Word == "all" || Word == "all-major") {
    if (Home.allows(Vendor::NVIDIA))
      return nvidiaSet(Tools, 0, Word != "all");
    return createStringError("each project has its own list for " + Home.Key +
                             "=" + Typed +
                             "; name the GPUs, or a range such as gfx900..");
  }
  // A triple says nothing that its processor does not, and gfx000 is the CPU.
  if (is_contained(map_range(AllVendors, vendorTriple), Word) ||
      Word == "gfx000")
    return TargetList();
  MaybeTargets Found = parseKokkos(Typed, Word, Home);
  // The two vendors' numbers look alike.
  bool IsNumber = !Word.empty() && isDigit(Word.front());
  if (Found && !*Found && (!IsNumber || Home.allows(Vendor::NVIDIA)))
    Found = parseNVIDIA(Typed, Word, Home);
  if (Found && !*Found && (!IsNumber || Home.allows(Vendor::AMD)))
    Found = parseAMD(Typed, Word, Home);
  if (Found && !*Found)
    Found = parseFamily(Word, Home, Tools);
  return Found;
}

MaybeTargets subarch::parseWord(StringRef Typed, const Dialect &Home,
                                const Toolchain &Tools) {
  if (Typed.ends_with("..") && !Typed.ends_with("..."))
    return parseRange(Typed, Home, Tools);
  std::string Lower = Typed.lower();
  StringRef Word = Lower;
  bool AddPTX = Word.consume_back("+ptx");
  MaybeTargets Found = parseLower(Typed, Word, Home, Tools);
  if (!Found || !*Found || (*Found)->empty() ||
      (!AddPTX && !Home.has(Dialect::OnlyPTX)))
    return Found;

  Target Newest = *std::prev((*Found)->end());
  if (!Newest.Processor->traits().HasPTX)
    return createStringError(quote(Typed) + " asks for PTX, which " +
                             vendorName(Newest.vendor()) + " GPUs lack");
  Newest.Code = false;
  Newest.PTX = true;
  if (!AddPTX)
    return listOf(Newest);
  (*Found)->add(Newest);
  return Found;
}
