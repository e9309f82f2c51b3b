//===- Containers.cpp - The vendors' containers of GPU images -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM's readers for two of these trust the offsets in the file, and NVIDIA's
// is not documented, so each is read here with every access checked.
//
//===----------------------------------------------------------------------===//

#include "Containers.h"
#include "subarch/Arch/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Compression.h"
#include <sys/mman.h>

using namespace llvm;
using namespace subarch;

static constexpr StringLiteral FatbinMagic = "\x50\xED\x55\xBA";
static constexpr StringLiteral CompressedMagic = "CCOB";
static constexpr StringLiteral PackageMagic = "\x10\xFF\x10\xAD";

namespace {

/// Reads little-endian fields, and remembers whether any lay outside.
class Fields {
public:
  explicit Fields(StringRef Bytes) : Bytes(Bytes) {}

  StringRef slice(uint64_t Offset, uint64_t Size) {
    Truncated |= Offset > Bytes.size() || Size > Bytes.size() - Offset;
    return Truncated ? "" : Bytes.substr(Offset, Size);
  }
  uint64_t number(uint64_t Offset, unsigned Size) {
    uint64_t Value = 0;
    for (uint8_t Byte : reverse(slice(Offset, Size)))
      Value = Value << 8 | Byte;
    return Value;
  }
  StringRef text(uint64_t Offset) {
    constexpr size_t Longest = 256;
    slice(Offset, 1);
    return Bytes.substr(Offset, Longest).split('\0').first;
  }

  StringRef Bytes;
  bool Truncated = false;
};

} // namespace

static Error corrupt(const Twine &What) {
  return createStringError(What + " is truncated or corrupt");
}

bool subarch::isPTX(StringRef Bytes) {
  constexpr size_t HeaderBytes = 4096;
  StringRef Head = Bytes.take_front(HeaderBytes);
  return Head.contains(".version ") && Head.contains("\n.target sm_");
}

void ImageList::skipped(uint64_t Bytes) {
  // Touching one header can map megabytes around it.
  constexpr uint64_t Step = 4 << 20;
  Unreleased += Bytes;
  if (Unreleased < Step)
    return;
  // MemoryBuffer::dontNeedIfMmap uses posix_madvise, which glibc ignores.
  if (File.getBufferKind() == MemoryBuffer::MemoryBuffer_MMap)
    madvise(const_cast<char *>(File.getBufferStart()), File.getBufferSize(),
            MADV_DONTNEED);
  Unreleased = 0;
}

Error ImageList::add(StringRef Name, Image::Form Kind, StringRef Contents) {
  if (Name.empty() || !all_of(Name, [](char C) {
        return isAlnum(C) || StringRef("_:+-").contains(C);
      }))
    return corrupt("the name of an image");
  Images.push_back({Name.str(), Kind, Container, Member, InLinkInputs});
  if (Visit)
    Visit(Images.back(), Contents);
  if (needsContents())
    HasKernels = (Images.back().Kernels = kernelsIn(Contents)).has_value();
  return Error::success();
}

Error ImageList::addBundleEntry(StringRef ID, StringRef Contents) {
  if (ID.starts_with("host-"))
    return Error::success();
  size_t At =
      std::min({ID.find("-gfx"), ID.find("-sm_"), ID.find("-amdgcnspirv")});
  std::string Name = At == StringRef::npos
                         ? processorInTriple(ID.split('-').second)
                         : ID.substr(At + 1).str();
  return add(Name.empty() ? "generic" : Name,
             Contents.starts_with("\177ELF") ? Image::Code : Image::IR,
             Contents);
}

/// Each of these returns the size of the container that it has read.
static Expected<uint64_t> readFatbin(Fields File, ImageList &List) {
  uint64_t Header = File.number(6, 2);
  Fields Entries(File.slice(Header, File.number(8, 8)));
  if (File.Truncated || Header < 16)
    return corrupt("a CUDA fat binary");
  constexpr uint64_t SmallestHeader = 48, KindPTX = 1, KindCubin = 2,
                     FlagArch = 1 << 20, FlagFamily = 1 << 21;
  for (uint64_t At = 0; At < Entries.Bytes.size();) {
    uint64_t Kind = Entries.number(At, 2), Size = Entries.number(At + 4, 4);
    uint64_t Number = Entries.number(At + 28, 4),
             Flags = Entries.number(At + 40, 8);
    StringRef Payload = Entries.slice(At + Size, Entries.number(At + 8, 8));
    if (Entries.Truncated || Size < SmallestHeader)
      return corrupt("an image in a CUDA fat binary");
    // Only a header that says so has the sizes of a compressed image.
    std::string Unpacked;
    uint64_t PackedSize = Entries.number(At + 16, 4);
    if (constexpr uint64_t WithSizes = 64;
        PackedSize && Size >= WithSizes && List.needsContents())
      Unpacked = unpackImage(Payload.take_front(PackedSize), Flags,
                             Entries.number(At + 56, 8));
    At += Size + Payload.size();
    List.skipped(Payload.size());
    std::string Name = "sm_" + utostr(Number) +
                       (Flags & FlagArch     ? "a"
                        : Flags & FlagFamily ? "f"
                                             : "");
    if (Error E = List.add(Name,
                           Kind == KindPTX     ? Image::PTX
                           : Kind == KindCubin ? Image::Code
                                               : Image::IR,
                           PackedSize ? Unpacked : Payload))
      return E;
  }
  return Header + Entries.Bytes.size();
}

static Expected<uint64_t> readBundle(Fields File, ImageList &List) {
  uint64_t At = BundleMagic.size() + 8, End = 0;
  for (uint64_t Left = File.number(At - 8, 8); Left && !File.Truncated;
       --Left) {
    uint64_t Offset = File.number(At, 8);
    StringRef Contents = File.slice(Offset, File.number(At + 8, 8));
    StringRef ID = File.slice(At + 24, File.number(At + 16, 8));
    At += 24 + ID.size();
    List.skipped(Contents.size());
    End = std::max(End, Offset + Contents.size());
    if (!File.Truncated)
      if (Error E = List.addBundleEntry(ID, Contents))
        return E;
  }
  if (File.Truncated)
    return corrupt("an offload bundle");
  return std::max(At, End);
}

static Expected<uint64_t> readCompressedBundle(Fields File, ImageList &List) {
  // Version 1 has no total size, and version 3 has wider fields.
  uint64_t Version = File.number(4, 2), Method = File.number(6, 2);
  unsigned Width = Version == 3 ? 8 : 4,
           SizeField = Version == 1 ? 8 : 8 + Width;
  uint64_t Total = Version == 1 ? File.Bytes.size() : File.number(8, Width);
  uint64_t Size = File.number(SizeField, Width), Header = SizeField + Width + 8;
  StringRef Packed = File.slice(Header, Total - Header);
  constexpr uint64_t AlwaysPlausible = 64 << 20, BestRatio = 2000;
  if (File.Truncated || Version < 1 || Version > 3 || Method > 1 ||
      Size > std::max(AlwaysPlausible, BestRatio * Packed.size()))
    return corrupt("a compressed offload bundle");

  auto Format = Method ? compression::Format::Zstd : compression::Format::Zlib;
  if (const char *Reason = compression::getReasonIfUnsupported(Format))
    return createStringError(Reason);
  SmallVector<uint8_t, 0> Bundle;
  if (errorToBool(compression::decompress(Format, arrayRefFromStringRef(Packed),
                                          Bundle, Size)) ||
      !toStringRef(Bundle).starts_with(BundleMagic))
    return corrupt("a compressed offload bundle");
  if (Error E = readBundle(Fields(toStringRef(Bundle)), List).takeError())
    return E;
  return Total;
}

static Error readPackageEntry(Fields &File, uint64_t Entry, bool IsVersion1,
                              ImageList &List) {
  constexpr uint64_t HasNoImage = 1;
  StringRef Contents =
      File.slice(File.number(Entry + 24, 8), File.number(Entry + 32, 8));
  StringMap<StringRef> Strings;
  uint64_t At = File.number(Entry + 8, 8);
  for (uint64_t Left = File.number(Entry + 16, 8); Left && !File.Truncated;
       --Left, At += IsVersion1 ? 16 : 24)
    Strings[File.text(File.number(At, 8))] =
        File.text(File.number(At + 8, 8))
            .take_front(IsVersion1 ? StringRef::npos : File.number(At + 16, 8));
  if (File.Truncated)
    return corrupt("an offload package");
  if (!IsVersion1 && File.number(Entry + 4, 4) & HasNoImage)
    return Error::success();
  if (Contents.starts_with(FatbinMagic))
    return readFatbin(Fields(Contents), List).takeError();
  std::string Name = Strings["arch"].empty()
                         ? processorInTriple(Strings["triple"])
                         : Strings["arch"].str();
  return List.add(Name.empty() ? "generic" : Name,
                  Contents.starts_with("\177ELF") ? Image::Code
                  : isPTX(Contents)               ? Image::PTX
                                                  : Image::IR,
                  Contents);
}

static Expected<uint64_t> readPackage(Fields Whole, ImageList &List) {
  constexpr uint64_t EntryBytes = 40;
  Fields File(Whole.slice(0, Whole.number(8, 8)));
  uint64_t Version = File.number(4, 4), Entry = File.number(16, 8);
  uint64_t Count = Version == 1 ? 1 : File.number(24, 8);
  if (File.Truncated || !Version)
    return corrupt("an offload package");
  if (Version > 2)
    return createStringError("an offload package has version " +
                             Twine(Version) +
                             ", which is newer than this release reads");
  for (; Count; --Count, Entry += EntryBytes)
    if (Error E = readPackageEntry(File, Entry, Version == 1, List))
      return E;
  return File.Bytes.size();
}

static constexpr struct {
  StringLiteral Magic;
  Expected<uint64_t> (*Read)(Fields, ImageList &);
} Readers[] = {{FatbinMagic, readFatbin},
               {BundleMagic, readBundle},
               {CompressedMagic, readCompressedBundle},
               {PackageMagic, readPackage}};

static auto readerFor(StringRef Bytes) {
  return find_if(Readers,
                 [&](const auto &R) { return Bytes.starts_with(R.Magic); });
}

bool subarch::startsWithContainer(StringRef Bytes) {
  return readerFor(Bytes) != std::end(Readers);
}

Error subarch::readContainers(StringRef Bytes, ImageList &List) {
  for (bool First = true; !(Bytes = Bytes.ltrim('\0')).empty(); First = false) {
    if (!startsWithContainer(Bytes))
      return corrupt("a section of GPU images");
    // A package may hold only one image, so those that stand together are one
    // set.
    if (First || !Bytes.starts_with(PackageMagic))
      List.startContainer();
    Expected<uint64_t> Size = readerFor(Bytes)->Read(Fields(Bytes), List);
    if (!Size)
      return Size.takeError();
    Bytes = Bytes.drop_front(*Size);
  }
  return Error::success();
}
