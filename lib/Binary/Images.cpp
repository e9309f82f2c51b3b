//===- Images.cpp - The GPU images that a file holds ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Binary/Images.h"
#include "Containers.h"
#include "subarch/Arch/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ELF.h"

using namespace llvm;
using namespace subarch;
using ELFFile = object::ELF64LEFile;

/// The word that follows \p Label in \p Text, or "".
static StringRef wordAfter(StringRef Text, StringRef Label) {
  return Text.split(Label).second.take_while(
      [](char C) { return isAlnum(C) || StringRef("_:+-").contains(C); });
}

static std::string nameOfCodeObject(const ELFFile::Elf_Ehdr &Header,
                                    StringRef Notes) {
  const Arch *A = find_if(allArchs(), [&](const Arch &Row) {
    return Row.AMD.Mach &&
           Row.AMD.Mach == (Header.e_flags & ELF::EF_AMDGPU_MACH);
  });
  // The metadata has the name of a processor that the table lacks.
  if (A == allArchs().end())
    return "gfx" + wordAfter(Notes.split("amdhsa.target").second, "-gfx").str();
  Target T{A};
  auto Setting = [&](unsigned On, unsigned Off) -> std::optional<bool> {
    unsigned Bits = Header.e_flags & On;
    if (Header.e_ident[ELF::EI_ABIVERSION] < ELF::ELFABIVERSION_AMDGPU_HSA_V4 ||
        (Bits != On && Bits != Off))
      return std::nullopt;
    return Bits == On;
  };
  T.XNACK = Setting(ELF::EF_AMDGPU_FEATURE_XNACK_ON_V4,
                    ELF::EF_AMDGPU_FEATURE_XNACK_OFF_V4);
  T.SRAMECC = Setting(ELF::EF_AMDGPU_FEATURE_SRAMECC_ON_V4,
                      ELF::EF_AMDGPU_FEATURE_SRAMECC_OFF_V4);
  return T.name();
}

/// \p Notes is the text of the file's note sections.
static std::string nameOfDeviceELF(const ELFFile::Elf_Ehdr &Header,
                                   StringRef Notes) {
  if (Header.e_machine == ELF::EM_AMDGPU)
    return nameOfCodeObject(Header, Notes);
  // From ABI 8 on, only the assembler's note has the suffix.
  constexpr unsigned NewABI = 8, OldArchSpecific = 0x800;
  if (StringRef Name = wordAfter(Notes, "-arch "); !Name.empty())
    return Name.str();
  if (Header.e_ident[ELF::EI_ABIVERSION] >= NewABI)
    return "sm_" + utostr(Header.e_flags >> 8 & 0xFF);
  return "sm_" + utostr(Header.e_flags & 0xFF) +
         (Header.e_flags & OldArchSpecific ? "a" : "");
}

static Error readELF(StringRef Bytes, ImageList &List) {
  if (!Bytes.starts_with("\177ELF\2\1"))
    return createStringError("only 64-bit little-endian ELF files can be read");
  // Members of an archive are aligned to two bytes only.
  std::unique_ptr<MemoryBuffer> Aligned;
  if (!isAddrAligned(Align(8), Bytes.data()))
    Bytes = (Aligned = MemoryBuffer::getMemBufferCopy(Bytes))->getBuffer();
  Expected<ELFFile> File = ELFFile::create(Bytes);
  if (!File)
    return File.takeError();
  auto Sections = File->sections();
  if (!Sections)
    return Sections.takeError();

  const auto &Header = File->getHeader();
  bool IsDevice =
      Header.e_machine == ELF::EM_CUDA || Header.e_machine == ELF::EM_AMDGPU;
  if (Sections->empty())
    return createStringError("it has no section headers");
  constexpr StringLiteral Linked = ".nv_fatbin", Unlinked = "__nv_relfatbin",
                          KPack = ".rocm_kpack_ref";
  auto Has = [&](StringRef Name) {
    return any_of(*Sections, [&](const ELFFile::Elf_Shdr &Section) {
      return expectedToOptional(File->getSectionName(Section)) == Name;
    });
  };
  bool IsSplit = Has(KPack),
       IsLinked = Header.e_type != ELF::ET_REL && Has(Linked);
  std::string Notes;
  List.startContainer();
  for (const ELFFile::Elf_Shdr &Section : *Sections) {
    Expected<StringRef> Name = File->getSectionName(Section);
    if (!Name)
      return Name.takeError();
    bool IsEntry = Name->consume_front(BundleMagic);
    bool Wanted = IsDevice  ? Section.sh_type == ELF::SHT_NOTE &&
                                  Notes.size() <= Bytes.size()
                  : IsSplit ? *Name == KPack
                            : IsEntry || is_contained<StringRef>(
                                             {Linked, Unlinked, ".hip_fatbin",
                                              ".llvm.offloading"},
                                             *Name);
    if (!Wanted || Section.sh_type == ELF::SHT_NOBITS)
      continue;
    auto Data = File->getSectionContents(Section);
    if (!Data)
      return Data.takeError();
    StringRef Contents = toStringRef(*Data);
    List.InLinkInputs = IsLinked && *Name == Unlinked;
    if (IsDevice)
      Notes += Contents;
    else if (Error E = IsSplit   ? readKPacks(Contents, List)
                       : IsEntry ? List.addBundleEntry(*Name, Contents)
                                 : readContainers(Contents, List))
      return E;
  }
  return IsDevice ? List.add(nameOfDeviceELF(Header, Notes), Image::Code, Bytes)
                  : Error::success();
}

/// Returns whether the bytes have a form that can hold images.
static Expected<bool> readFile(StringRef Bytes, ImageList &List) {
  auto Read = [](Error E) { return E ? Expected<bool>(std::move(E)) : true; };
  if (Bytes.starts_with("\177ELF"))
    return Read(readELF(Bytes, List));
  if (startsWithContainer(Bytes))
    return Read(readContainers(Bytes, List));
  if (!isPTX(Bytes))
    return false;
  List.startContainer();
  return Read(List.add(wordAfter(Bytes, "\n.target "), Image::PTX, Bytes));
}

static Error readArchive(MemoryBufferRef File, ImageList &List) {
  auto Archive = object::Archive::create(File);
  if (!Archive)
    return Archive.takeError();
  auto ReadMember = [&](const object::Archive::Child &Member) -> Error {
    Expected<MemoryBufferRef> Contents = Member.getMemoryBufferRef();
    if (!Contents)
      return Contents.takeError();
    List.Member = Contents->getBufferIdentifier();
    if (Contents->getBufferStart() >= File.getBufferStart() &&
        Contents->getBufferStart() <= File.getBufferEnd() &&
        Contents->getBufferEnd() > File.getBufferEnd())
      return createStringError("the archive is truncated");
    if (Error E = readFile(Contents->getBuffer(), List).takeError())
      return createFileError(List.Member, std::move(E));
    return Error::success();
  };
  Error Problem = Error::success();
  for (const object::Archive::Child &Member : (*Archive)->children(Problem))
    if (Error E = ReadMember(Member))
      return joinErrors(std::move(E), std::move(Problem));
  return Problem;
}

Expected<std::vector<Image>>
subarch::findImages(MemoryBuffer &File, bool WithKernels, ImageVisitor Visit) {
  ImageList List(File, WithKernels);
  List.Visit = Visit;
  StringRef Bytes = File.getBuffer();
  if (Bytes.starts_with(object::ArchiveMagic) ||
      Bytes.starts_with(object::ThinArchiveMagic)) {
    if (Error E = readArchive(File, List))
      return E;
    return std::move(List.Images);
  }
  Expected<bool> IsKnown = readFile(Bytes, List);
  if (!IsKnown)
    return IsKnown.takeError();
  if (!*IsKnown)
    return createStringError("it is not an ELF file, archive, fat binary, "
                             "offload bundle, offload package or PTX file");
  return std::move(List.Images);
}
