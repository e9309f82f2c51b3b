//===- Resources.cpp - What each kernel's code uses -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Binary/Resources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/Object/ELFObjectFile.h"
#include <list>
#include <set>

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

/// Calls \p Visit with the attribute and the value of each record in \p Info.
static void forEachRecord(StringRef Info,
                          function_ref<void(char, StringRef)> Visit) {
  // Each is a format, an attribute, and a value or the size of one.
  constexpr char Sized = 4;
  while (Info.size() >= 4) {
    size_t Size =
        Info[0] == Sized ? support::endian::read16le(Info.data() + 2) : 0;
    Visit(Info[1], Info.substr(4, Size));
    Info = Info.substr(4 + Size);
  }
}

static uint32_t wordOf(StringRef Value, size_t Index) {
  return support::endian::read32le(Value.data() + 4 * Index);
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

  constexpr char MaxThreads = 0x05, RequiredThreads = 0x10,
                 RegisterCount = 0x2F;
  ResourceMap Kernels;
  forEachRecord(
      contentsOf(Sections, ".nv.info"), [&](char Attribute, StringRef Value) {
        if (Attribute == RegisterCount && Value.size() == 8 &&
            wordOf(Value, 0) < Symbols.size())
          Kernels[Symbols[wordOf(Value, 0)].str()].Registers = wordOf(Value, 1);
      });
  // From sm_90 on, the section includes what the system reserves.
  uint64_t Reserved = A.MaxPortableCluster ? A.NV.SharedReserved : 0;
  for (auto &[Name, R] : Kernels) {
    R.CodeBytes = SizeOf(".text." + Name);
    R.SharedBytes = std::max(SizeOf(".nv.shared." + Name), Reserved) - Reserved;
    forEachRecord(
        contentsOf(Sections, ".nv.info." + Name),
        [&R = R](char Attribute, StringRef Value) {
          if (is_contained({MaxThreads, RequiredThreads}, Attribute) &&
              Value.size() == 12)
            R.MaxThreads =
                wordOf(Value, 0) * wordOf(Value, 1) * wordOf(Value, 2);
        });
  }
  for (StringRef Part : drop_begin(split(Log, "Function properties for "))) {
    auto Kernel = Kernels.find(Part.split('\n').first.str());
    if (Kernel == Kernels.end())
      continue;
    to_integer(Part.split(" barriers").first.rsplit(' ').second,
               Kernel->second.Barriers);
    Kernel->second.KnowsSpills =
        to_integer(Part.split(" bytes spill stores").first.rsplit(' ').second,
                   Kernel->second.SpillBytes);
  }
  return Kernels;
}

static Expected<ResourceMap> readCodeObject(const ELFObject &File, const Arch &,
                                            StringRef) {
  // Each partition of a link has a note, with a header of three words and the
  // name "AMDGPU".
  constexpr size_t Header = 20;
  std::list<msgpack::Document> Parts;
  std::vector<msgpack::DocNode> Listed;
  for (StringRef Note = contentsOf(sectionsOf(File), ".note");
       Note.size() >= Header;
       Note = Note.substr(Header + alignTo(wordOf(Note, 1), 4))) {
    msgpack::Document &Part = Parts.emplace_back();
    if (Part.readFromBlob(Note.substr(Header), false) && Part.getRoot().isMap())
      append_range(Listed,
                   Part.getRoot().getMap()["amdhsa.kernels"].getArray(true));
  }
  if (Parts.empty())
    return createStringError("it has no metadata");
  StringMap<uint32_t> Sizes;
  for (const object::ELFSymbolRef &Symbol : File.symbols())
    Sizes[expectedToOptional(Symbol.getName()).value_or("")] = Symbol.getSize();
  ResourceMap Kernels;
  for (msgpack::DocNode &Node : Listed) {
    msgpack::MapDocNode &Kernel = Node.getMap(true);
    auto Number = [&](StringRef Key) -> uint32_t {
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
                           true,
                           Number(".max_flat_workgroup_size")};
  }
  return Kernels;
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

StringMap<std::pair<uint32_t, uint32_t>>
subarch::readLengthsAndLoops(MemoryBufferRef Object, const Arch &A) {
  // An instruction has 16 bytes. Its opcode comes first, and bit 81 is the sign
  // of a branch's distance.
  constexpr unsigned Size = 16, OpcodeMask = 0x1FF, Branch = 0x147, NOP = 0x118;
  StringMap<std::pair<uint32_t, uint32_t>> All;
  std::optional<ELFObject> File = expectedToOptional(ELFObject::create(Object));
  if (!File || A.NV.Number < 70)
    return All;
  StringMap<object::SectionRef> Sections = sectionsOf(*File);
  for (StringRef Name : Sections.keys())
    if (StringRef Code = contentsOf(Sections, Name);
        Name.consume_front(".text."))
      for (auto &[Length, Loops] = All[Name]; Code.size() >= Size;
           Code = Code.drop_front(Size)) {
        unsigned Opcode = wordOf(Code, 0) & OpcodeMask;
        Length += Opcode != NOP;
        Loops += Opcode == Branch && wordOf(Code, 2) >> 17 & 1;
      }
  // Each function ends in a branch to itself.
  for (auto &Entry : All)
    Entry.second.second -= Entry.second.second > 0;
  return All;
}

std::vector<std::string> subarch::readAddressesTaken(MemoryBufferRef Object) {
  std::optional<ELFObject> File = expectedToOptional(ELFObject::create(Object));
  if (!File || File->getELFFile().getHeader().e_machine != ELF::EM_CUDA)
    return {};
  std::set<std::string> Taken;
  for (const auto &Entry : sectionsOf(*File)) {
    if (Entry.first().contains("debug_"))
      continue;
    for (object::ELFRelocationRef Relocation : Entry.second.relocations()) {
      // With an addend, it is the place to which a call returns.
      object::symbol_iterator Symbol = Relocation.getSymbol();
      if (Symbol != File->symbol_end() &&
          !expectedToOptional(Relocation.getAddend()).value_or(0))
        Taken.emplace(expectedToOptional(Symbol->getName()).value_or(""));
    }
  }
  return {Taken.begin(), Taken.end()};
}

std::vector<std::string> subarch::readCallees(MemoryBufferRef Object) {
  std::optional<ELFObject> File = expectedToOptional(ELFObject::create(Object));
  if (!File)
    return {};
  auto Sections = sectionsOf(*File);
  auto Graph = Sections.find(".nv.callgraph");
  if (Graph == Sections.end())
    return {};
  // It has pairs of numbers. One with no caller starts a list of some kind.
  enum : int32_t { Direct = -1, Indirect = -3 };
  std::vector<object::ELFSymbolRef> Symbols(File->symbols().begin(),
                                            File->symbols().end());
  std::vector<std::string> Callees;
  int32_t Kind = 0;
  for (StringRef Rest =
           expectedToOptional(Graph->second.getContents()).value_or("");
       Rest.size() >= 8; Rest = Rest.drop_front(8)) {
    // Symbols are counted from 1.
    uint32_t Callee = support::endian::read32le(Rest.data() + 4);
    if (!support::endian::read32le(Rest.data()))
      Kind = int32_t(Callee);
    else if (Kind == Indirect)
      Callees.emplace_back("*");
    else if (Kind == Direct && Callee - 1 < Symbols.size() &&
             Symbols[Callee - 1].getBinding() != ELF::STB_LOCAL)
      Callees.emplace_back(
          expectedToOptional(Symbols[Callee - 1].getName()).value_or(""));
  }
  return Callees;
}

Expected<std::vector<std::string>>
subarch::readUndefinedSymbols(MemoryBufferRef Object) {
  if (!Object.getBuffer().starts_with("\177ELF\2\1"))
    return createStringError("it is not a 64-bit ELF object");
  Expected<ELFObject> File = ELFObject::create(Object);
  if (!File)
    return File.takeError();
  std::vector<std::string> Names;
  for (const object::ELFSymbolRef &Symbol : File->symbols())
    if (expectedToOptional(Symbol.getFlags()).value_or(0) &
            object::SymbolRef::SF_Undefined &&
        Symbol.getELFType() != ELF::STT_OBJECT)
      Names.emplace_back(expectedToOptional(Symbol.getName()).value_or(""));
  return Names;
}

bool subarch::asksForStatistics(StringRef Word) {
  return is_contained({"-v", "--verbose", "-res-usage", "--resource-usage"},
                      Word);
}

std::string subarch::withoutStatistics(StringRef Log) {
  std::string Rest;
  for (StringRef Line : split(Log, '\n'))
    if (!Line.empty() && !Line.starts_with("ptxas info") &&
        !Line.contains("bytes stack frame"))
      Rest += Line.str() + "\n";
  return Rest;
}
