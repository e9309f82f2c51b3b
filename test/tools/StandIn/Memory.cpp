//===- Memory.cpp - Device memory and variables ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Machine.h"
#include "Runtime.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include <cstring>
#include <sys/mman.h>

using namespace llvm;
using namespace standin;

namespace {

/// Each run hands out the same addresses, since memory may hold pointers.
class Heap {
public:
  void *allocate(size_t Size);
  bool release(void *Start);
  /// Logs a hash of what each allocation held last.
  void finish();

private:
  char *Next = reinterpret_cast<char *>(0x200000000000); // NOLINT
  std::map<void *, size_t> Sizes;
  uint64_t Hash = 0;
};

} // namespace

void *Heap::allocate(size_t Size) {
  // With a page of slack, as programs that read a little too far have on a GPU.
  constexpr size_t Page = 1 << 16;
  size_t Mapped = alignTo(Size, Page) + 2 * Page;
  if (mmap(Next, Mapped, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) != Next)
    return nullptr;
  char *Start = std::exchange(Next, Next + Mapped + Page) + Page;
  Sizes[Start] = Size;
  return Start;
}

bool Heap::release(void *Start) {
  auto Found = Sizes.find(Start);
  if (Found == Sizes.end())
    return !Start;
  Hash = Hash * 1000003 +
         xxh3_64bits(StringRef(static_cast<char *>(Start), Found->second));
  madvise(Start, Found->second, MADV_DONTNEED);
  Sizes.erase(Found);
  return true;
}

void Heap::finish() {
  while (!Sizes.empty())
    release(Sizes.begin()->first);
  writeLog({{"memory", utohexstr(Hash)}});
}

static Heap &heap() {
  static auto &Memory = *new Heap;
  return Memory;
}

[[gnu::destructor]] static void logMemory() { heap().finish(); }

/// The bytes of a device variable from \p Offset on, or null.
static char *partOf(const void *Shadow, size_t Offset, size_t Size) {
  Symbol *Variable = findSymbol(Shadow);
  if (!Variable || Offset + Size > Variable->Size)
    return nullptr;
  return static_cast<char *>(Variable->Owner->code().variable(Variable->Name)) +
         Offset;
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

Status cudaMalloc(void **Out, size_t Size) {
  *Out = heap().allocate(Size);
  return note(*Out ? Success : OutOfMemory);
}

Status cudaMallocPitch(void **Out, size_t *Pitch, size_t Width, size_t Height) {
  *Pitch = alignTo(Width, 512);
  return cudaMalloc(Out, *Pitch * Height);
}

Status cudaFree(void *Start) {
  return note(heap().release(Start) ? Success : InvalidValue);
}

Status cudaMemcpy(void *To, const void *From, size_t Size) {
  if (Size && (!To || !From))
    return note(InvalidValue);
  std::memmove(To, From, Size);
  return Success;
}

Status cudaMemcpy2D(char *To, size_t ToPitch, const char *From,
                    size_t FromPitch, size_t Width, size_t Height) {
  for (size_t Row = 0; Row < Height; ++Row)
    std::memmove(To + Row * ToPitch, From + Row * FromPitch, Width);
  return Success;
}

Status cudaMemset(void *To, int Byte, size_t Size) {
  std::memset(To, Byte, Size);
  return Success;
}

Status cudaGetSymbolAddress(void **Out, const void *Shadow) {
  *Out = partOf(Shadow, 0, 0);
  return note(*Out ? Success : InvalidSymbol);
}

Status cudaMemcpyToSymbol(const void *Shadow, const void *From, size_t Size,
                          size_t Offset) {
  return cudaMemcpy(partOf(Shadow, Offset, Size), From, Size);
}

Status cudaMemcpyFromSymbol(void *To, const void *Shadow, size_t Size,
                            size_t Offset) {
  return cudaMemcpy(To, partOf(Shadow, Offset, Size), Size);
}

// Every stream is synchronous, and the host can reach all memory.
ALSO_AS(cudaFreeHost, cudaFree);
ALSO_AS(cudaHostAlloc, cudaMalloc);
ALSO_AS(cudaMallocHost, cudaMalloc);
ALSO_AS(cudaMallocManaged, cudaMalloc);
ALSO_AS(cudaMemcpyAsync, cudaMemcpy);
ALSO_AS(cudaMemcpyToSymbolAsync, cudaMemcpyToSymbol);
ALSO_AS(cudaMemsetAsync, cudaMemset);
ALSO_AS(hipHostFree, cudaFree);
ALSO_AS(hipHostMalloc, cudaMalloc);
ALSO_AS(hipMallocManaged, cudaMalloc);
ALSO_AS(hipMemcpyAsync, cudaMemcpy);
ALSO_AS(hipMemsetAsync, cudaMemset);
ALSO_IN_HIP(Free);
ALSO_IN_HIP(GetSymbolAddress);
ALSO_IN_HIP(Malloc);
ALSO_IN_HIP(MallocPitch);
ALSO_IN_HIP(Memcpy);
ALSO_IN_HIP(Memcpy2D);
ALSO_IN_HIP(MemcpyFromSymbol);
ALSO_IN_HIP(MemcpyToSymbol);
ALSO_IN_HIP(Memset);
}
// NOLINTEND(readability-identifier-naming)
