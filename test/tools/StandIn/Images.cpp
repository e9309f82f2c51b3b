//===- Images.cpp - Registration, and what it loads -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KeptIR.h"
#include "Machine.h"
#include "Runtime.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include <cstdlib>

using namespace llvm;
using namespace llvm::support::endian;
using namespace standin;

DeviceCode &Image::code() {
  const char *Wanted = std::getenv("STAND_IN_GPU");
  for (size_t At = 0; !Code;) {
    At = Bytes.find(KeptIRMarker, At + 1);
    if (At == StringRef::npos)
      unsupported("an image with no IR for this GPU; compile it with "
                  "libKeepIR.so, and uncompressed");
    auto [Digits, Rest] = Bytes.substr(At + KeptIRMarker.size()).split(':');
    size_t Size = 0;
    Digits.getAsInteger(10, Size);
    auto Candidate = std::make_unique<DeviceCode>(
        *MemoryBuffer::getMemBufferCopy(Rest.take_front(Size)));
    const subarch::Arch *A = Candidate->Processor;
    if (A && Wanted && A->Name != Wanted)
      continue;
    Code = std::move(Candidate);
    if (!A)
      break;
    auto Object = MemoryBuffer::getMemBufferCopy(
        Bytes.substr(Bytes.take_front(At).rfind("\177ELF\2\1")));
    if (Error E = subarch::readResources(*Object, *A, "").moveInto(Resources))
      unsupported(toString(std::move(E)));
  }
  return *Code;
}

const subarch::Resources &Image::resources(const std::string &Kernel) {
  code();
  auto Found = Resources.find(Kernel);
  if (Found == Resources.end())
    unsupported("the kernel " + Kernel + ", which has no machine code");
  return Found->second;
}

// Nothing is destroyed, so that static destructors can launch.
static std::map<const void *, Symbol> &symbols() {
  static auto &All = *new std::map<const void *, Symbol>;
  return All;
}

Symbol *standin::findSymbol(const void *Address) {
  auto Found = symbols().find(Address);
  return Found == symbols().end() ? nullptr : &Found->second;
}

void standin::writeLog(std::initializer_list<json::Object::KV> Entry) {
  static FILE *File = [] {
    const char *Path = std::getenv("STAND_IN_LOG");
    return std::fopen(Path ? Path : "launches.jsonl", "w");
  }();
  if (!File)
    unsupported("a log that cannot be written");
  std::fputs(formatv("{0}\n", json::Value(json::Object(Entry))).str().c_str(),
             File);
  std::fflush(File);
}

namespace {

struct FatBinaryWrapper {
  uint32_t Magic, Version;
  const char *Data;
};

} // namespace

static Image *addImage(const char *Data, size_t Size) {
  static unsigned Count = 0;
  return new Image(++Count, {Data, Size});
}

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)
extern "C" {

Image *__cudaRegisterFatBinary(const FatBinaryWrapper *Wrapper) {
  const char *Data = Wrapper->Data;
  return addImage(Data, read16le(Data + 6) + read64le(Data + 8));
}

/// Each entry of a bundle has an offset, a size, and an ID with its size.
Image *__hipRegisterFatBinary(const FatBinaryWrapper *Wrapper) {
  const char *Data = Wrapper->Data, *Entry = Data + 32;
  if (!StringRef(Data, 24).starts_with("__CLANG_OFFLOAD_BUNDLE__"))
    unsupported("a compressed bundle");
  uint64_t Size = 0;
  for (uint64_t Left = read64le(Data + 24); Left--;
       Entry += 24 + read64le(Entry + 16))
    Size = std::max(Size, read64le(Entry) + read64le(Entry + 8));
  return addImage(Data, Size);
}

/// levels.py makes each object's __cudaRegisterLinkedBinary... call this.
void standInRegisterLinkedBinary(void (*Register)(Image *),
                                 const FatBinaryWrapper *Wrapper) {
  Image *Part = __cudaRegisterFatBinary(Wrapper);
  Part->IsLinked = true;
  Register(Part);
}

void __cudaRegisterFunction(Image *Owner, const void *Handle, char *,
                            const char *Name) {
  // The device linker keeps one kernel of each name.
  static auto &Linked = *new StringMap<Image *>;
  if (Owner->IsLinked)
    Owner = Linked.try_emplace(Name, Owner).first->second;
  symbols().try_emplace(Handle, Symbol{Owner, Name});
}

void __cudaRegisterVar(Image *Owner, const void *Shadow, char *,
                       const char *Name, int, size_t Size) {
  symbols().try_emplace(Shadow, Symbol{Owner, Name, Size});
}

void __cudaRegisterFatBinaryEnd() {}

ALSO_AS(__cudaUnregisterFatBinary, __cudaRegisterFatBinaryEnd);
ALSO_AS(__hipUnregisterFatBinary, __cudaRegisterFatBinaryEnd);
ALSO_AS(__hipRegisterFunction, __cudaRegisterFunction);
ALSO_AS(__hipRegisterVar, __cudaRegisterVar);
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)
