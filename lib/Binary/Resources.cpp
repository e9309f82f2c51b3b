//===- Resources.cpp - What each kernel's code uses -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Binary/Resources.h"
#include "subarch/Arch/Occupancy.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;
using namespace subarch;
using ELFObject = object::ELF64LEObjectFile;

static StringMap<object::SectionRef> sectionsOf(const ELFObject &File) {
  StringMap<object::SectionRef> Sections;
  for (const object::SectionRef &Section : File.sections())
    Sections[expectedToOptional(Section.getName()).value_or("")] = Section;
  return Sections;
}

static StringRef contentsOf(const StringMap<object::SectionRef> &Sections,
                            StringRef Name) {
  auto Found = Sections.find(Name);
  return Found == Sections.end()
             ? ""
             : expectedToOptional(Found->second.getContents()).value_or("");
}

static Expected<ResourceMap> readCubin(const ELFObject &File, const Arch &A,
                                       StringRef Log) {
  StringMap<object::SectionRef> Sections = sectionsOf(File);
  auto SizeOf = [&](const Twine &Name) {
    auto Found = Sections.find(Name.str());
    return Found == Sections.end() ? 0 : Found->second.getSize();
  };
  // The first symbol, which is null, is not listed.
  std::vector<StringRef> Symbols = {""};
  for (const object::ELFSymbolRef &Symbol : File.symbols())
    Symbols.push_back(expectedToOptional(Symbol.getName()).value_or(""));

  // Each record is a format, an attribute, and a value or the size of one.
  constexpr char Sized = 4, RegisterCount = 0x2F;
  ResourceMap Kernels;
  for (StringRef Info = contentsOf(Sections, ".nv.info"); Info.size() >= 4;) {
    size_t Size =
        Info[0] == Sized ? support::endian::read16le(Info.data() + 2) : 0;
    StringRef Value = Info.substr(4, Size);
    if (Info[1] == RegisterCount && Value.size() == 8)
      if (size_t Index = support::endian::read32le(Value.data());
          Index < Symbols.size())
        Kernels[Symbols[Index].str()].Registers =
            support::endian::read32le(Value.data() + 4);
    Info = Info.substr(4 + Size);
  }
  // From sm_90 on, the section includes what the system reserves.
  uint64_t Reserved = A.MaxPortableCluster ? A.NV.SharedReserved : 0;
  for (auto &[Name, R] : Kernels) {
    R.CodeBytes = SizeOf(".text." + Name);
    R.SharedBytes = std::max(SizeOf(".nv.shared." + Name), Reserved) - Reserved;
  }
  for (StringRef Part : drop_begin(split(Log, "Function properties for "))) {
    auto Kernel = Kernels.find(Part.split('\n').first.str());
    if (Kernel != Kernels.end())
      Kernel->second.KnowsSpills =
          to_integer(Part.split(" bytes spill stores").first.rsplit(' ').second,
                     Kernel->second.SpillBytes);
  }
  return Kernels;
}

static Expected<ResourceMap> readCodeObject(const ELFObject &File, const Arch &,
                                            StringRef) {
  // The metadata is one note, with a header of 12 bytes and the name "AMDGPU".
  constexpr size_t Header = 20;
  StringRef Note = contentsOf(sectionsOf(File), ".note");
  msgpack::Document Metadata;
  if (Note.size() < Header ||
      !Metadata.readFromBlob(Note.substr(Header), false) ||
      !Metadata.getRoot().isMap())
    return createStringError("it has no metadata");

  StringMap<uint64_t> Sizes;
  for (const object::ELFSymbolRef &Symbol : File.symbols())
    Sizes[expectedToOptional(Symbol.getName()).value_or("")] = Symbol.getSize();
  ResourceMap Kernels;
  for (msgpack::DocNode &Node :
       Metadata.getRoot().getMap()["amdhsa.kernels"].getArray(true)) {
    msgpack::MapDocNode &Kernel = Node.getMap(true);
    auto Number = [&](StringRef Key) -> uint64_t {
      return Kernel[Key].isEmpty() ? 0
             : Kernel[Key].getKind() == msgpack::Type::UInt
                 ? Kernel[Key].getUInt()
                 : Kernel[Key].getInt();
    };
    StringRef Name = Kernel[".symbol"].getString();
    Name.consume_back(".kd");
    Kernels[Name.str()] = {Number(".vgpr_count"),
                           4 * Number(".vgpr_spill_count"),
                           Number(".group_segment_fixed_size"),
                           Sizes.lookup(Name),
                           Number(".sgpr_count"),
                           Number(".wavefront_size"),
                           true};
  }
  return Kernels;
}

unsigned subarch::residentBlocks(const Arch &A, const Resources &R,
                                 unsigned Threads, unsigned DynamicShared) {
  Arch AsBuilt = A;
  if (R.WarpSize) {
    AsBuilt.MaxThreadsPerSM = A.MaxThreadsPerSM / A.WarpSize * R.WarpSize;
    AsBuilt.WarpSize = R.WarpSize;
  }
  // Until RDNA, which has waves of 32, an EU's waves share its SGPRs.
  if (R.ScalarRegisters && !A.supportsWarpSize(32)) {
    bool IsOld = A.Name.starts_with("gfx6") || A.Name.starts_with("gfx7");
    unsigned Waves =
        (IsOld ? 512 : 800) / alignTo(R.ScalarRegisters, IsOld ? 8 : 16);
    AsBuilt.AMD.WaveCap =
        std::min(Waves, A.AMD.WaveCap ? A.AMD.WaveCap : Waves);
  }
  return computeOccupancy(AsBuilt, {Threads, unsigned(R.Registers),
                                    unsigned(R.SharedBytes) + DynamicShared})
      .BlocksPerSM;
}

Expected<ResourceMap> subarch::readResources(MemoryBufferRef Object,
                                             const Arch &A,
                                             StringRef AssemblerLog) {
  if (!Object.getBuffer().starts_with("\177ELF\2\1"))
    return createStringError("it is not machine code");
  Expected<ELFObject> File = ELFObject::create(Object);
  if (!File)
    return File.takeError();
  return byVendor(A.Maker, readCubin, readCodeObject)(*File, A, AssemblerLog);
}
