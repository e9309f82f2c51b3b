//===- Images.cpp - The GPU images that a file holds ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Binary/Images.h"
#include "Containers.h"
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

/// \p Notes is the text of the file's note sections.
static std::string nameOfDeviceELF(const ELFFile::Elf_Ehdr &Header,
                                   StringRef Notes) {
  if (Header.e_machine == ELF::EM_AMDGPU)
    return wordAfter(Notes, "amdgcn-amd-amdhsa--").str();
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
  std::string Notes;
  List.startContainer();
  for (const ELFFile::Elf_Shdr &Section : *Sections) {
    Expected<StringRef> Name = File->getSectionName(Section);
    if (!Name)
      return Name.takeError();
    bool IsEntry = Name->consume_front(BundleMagic);
    bool Wanted =
        IsDevice
            ? Section.sh_type == ELF::SHT_NOTE && Notes.size() <= Bytes.size()
            : IsEntry || is_contained({".nv_fatbin", "__nv_relfatbin",
                                       ".hip_fatbin", ".llvm.offloading"},
                                      *Name);
    if (!Wanted || Section.sh_type == ELF::SHT_NOBITS)
      continue;
    auto Data = File->getSectionContents(Section);
    if (!Data)
      return Data.takeError();
    StringRef Contents = toStringRef(*Data);
    if (IsDevice)
      Notes += Contents;
    else if (Error E = IsEntry ? List.addBundleEntry(*Name, Contents)
                               : readContainers(Contents, List))
      return E;
  }
  return IsDevice ? List.add(nameOfDeviceELF(Header, Notes), Image::Code)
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
  return Read(List.add(wordAfter(Bytes, "\n.target "), Image::PTX));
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

Expected<std::vector<Image>> subarch::findImages(MemoryBuffer &File) {
  ImageList List(File);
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
