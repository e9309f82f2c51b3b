//===- Kernels.cpp - The kernels that an image holds ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Containers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Compression.h"

using namespace llvm;
using namespace subarch;

using Symbols = std::vector<std::string>;

static std::optional<Symbols> kernelsInELF(StringRef Image) {
  // The copy is aligned.
  std::unique_ptr<MemoryBuffer> Copy = MemoryBuffer::getMemBufferCopy(Image);
  auto File =
      expectedToOptional(object::ELF64LEFile::create(Copy->getBuffer()));
  auto Sections = File ? expectedToOptional(File->sections()) : std::nullopt;
  if (!Sections)
    return std::nullopt;
  constexpr unsigned CUDAEntry = 0x10;
  bool IsCubin = File->getHeader().e_machine == ELF::EM_CUDA;
  for (const auto &Section : *Sections) {
    if (Section.sh_type != (IsCubin ? ELF::SHT_SYMTAB : ELF::SHT_DYNSYM))
      continue;
    auto Table = expectedToOptional(File->symbols(&Section));
    auto Names = expectedToOptional(File->getStringTableForSymtab(Section));
    if (!Table || !Names)
      break;
    Symbols Kernels;
    for (const auto &Symbol : *Table)
      if (StringRef Name =
              expectedToOptional(Symbol.getName(*Names)).value_or("");
          Symbol.isDefined() && (IsCubin ? Symbol.getType() == ELF::STT_FUNC &&
                                               Symbol.st_other & CUDAEntry
                                         : Name.consume_back(".kd")))
        Kernels.push_back(Name.str());
    return Kernels;
  }
  return std::nullopt;
}

std::optional<Symbols> subarch::kernelsIn(StringRef Image) {
  if (Image.starts_with("\177ELF\2\1"))
    return kernelsInELF(Image);
  if (!isPTX(Image))
    return std::nullopt;
  Symbols Kernels;
  for (StringRef Line : split(Image, '\n'))
    if (auto [Before, Rest] = Line.split(".entry ");
        !Rest.empty() && !Before.contains(".extern") && !Before.contains("//"))
      Kernels.push_back(Rest.split('(').first.trim().str());
  return Kernels;
}

/// One block of LZ4, which LLVM lacks.
static std::string unpackLZ4(StringRef Packed, uint64_t Size) {
  std::string Result;
  auto Next = [&]() -> size_t {
    size_t Byte = Packed.empty() ? 0 : Packed.bytes_begin()[0];
    Packed = Packed.substr(1);
    return Byte;
  };
  auto Length = [&](size_t Nibble) {
    for (size_t More = Nibble == 15 ? 255 : 0; More == 255;)
      Nibble += More = Next();
    return Nibble;
  };
  while (!Packed.empty()) {
    size_t Token = Next(), Literal = Length(Token >> 4);
    Result += Packed.take_front(Literal);
    Packed = Packed.substr(Literal);
    if (Packed.empty())
      break;
    size_t Back = Next();
    Back |= Next() << 8;
    size_t Repeated = Length(Token & 15) + 4;
    if (!Back || Back > Result.size() || Result.size() + Repeated > Size)
      return "";
    while (Repeated--)
      Result += Result[Result.size() - Back];
  }
  return Result;
}

std::string subarch::unpackImage(StringRef Packed, uint64_t Flags,
                                 uint64_t Size) {
  constexpr uint64_t LZ4 = 0x2000, Zstd = 0x8000, Largest = 1 << 30;
  if (Size > Largest)
    return "";
  if (Flags & LZ4)
    return unpackLZ4(Packed, Size);
  SmallVector<uint8_t, 0> Image;
  if (!(Flags & Zstd) || !compression::zstd::isAvailable() ||
      errorToBool(compression::zstd::decompress(arrayRefFromStringRef(Packed),
                                                Image, Size)))
    return "";
  return toStringRef(Image).str();
}
