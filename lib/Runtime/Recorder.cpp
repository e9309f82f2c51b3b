//===- Recorder.cpp - Counts launches, and writes them at exit ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// It needs only the C library. Memory is fixed for each kernel: a few blocks,
// and for each of those a Boyer-Moore majority vote on every other field, and
// a few whole launches that are drawn evenly from all.
//
//===----------------------------------------------------------------------===//

#include "subarch/Runtime/Recorder.h"
#include <cerrno>
#include <cinttypes>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <pthread.h>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace subarch;

namespace {

struct Ballot {
  int64_t Value;
  uint64_t Votes;
};

class SpinLock {
public:
  explicit SpinLock(uint64_t &Word) : Word(Word) {
    while (__atomic_exchange_n(&Word, 1, __ATOMIC_ACQUIRE))
      sched_yield();
  }
  ~SpinLock() { __atomic_store_n(&Word, 0, __ATOMIC_RELEASE); }

private:
  uint64_t &Word;
};

} // namespace

static constexpr unsigned SlotCount = 32, Axes = 3, SampleCount = 16;

struct subarch::BlockSlots {
  int64_t Block[SlotCount][Axes];
  uint64_t Launches[SlotCount];

  /// The ballots follow the structure.
  Ballot *ballots(unsigned Slot, uint64_t Count) {
    return reinterpret_cast<Ballot *>(this + 1) + Slot * Count;
  }
  /// And the samples follow those.
  int64_t *sample(unsigned Slot, uint64_t Number, uint64_t Count) {
    return reinterpret_cast<int64_t *>(ballots(SlotCount, Count)) +
           (uint64_t(Slot) * SampleCount + Number) * Count;
  }
};

static RecordedKernel *Kernels;
static uint64_t ListLock;

/// Reservoir sampling, with a hash of the launch's \p Number for its chance.
static uint64_t placeInSample(uint64_t Number) {
  constexpr uint64_t GoldenRatio = 0x9e3779b97f4a7c15;
  uint64_t Hash = Number * GoldenRatio;
  Hash = (Hash ^ Hash >> 32) * GoldenRatio;
  return Number < SampleCount ? Number : __uint128_t(Hash) * (Number + 1) >> 64;
}

/// The parent reports what came before the fork.
static void forgetAfterFork() {
  ListLock = 0;
  for (RecordedKernel *K = Kernels; K; K = K->Next) {
    K->Lock = 0;
    if (K->Slots)
      std::memset(K->Slots, 0, sizeof(BlockSlots));
  }
}

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)
void __subarch_register(RecordedKernel *Kernel) {
  SpinLock Hold(ListLock);
  if (!Kernels)
    pthread_atfork(nullptr, nullptr, forgetAfterFork);
  Kernel->Next = Kernels;
  Kernels = Kernel;
}

void __subarch_record(RecordedKernel *Kernel, const int64_t *Fields) {
  SpinLock Hold(Kernel->Lock);
  uint64_t Count = Kernel->FieldCount - Axes;
  if (!Kernel->Slots)
    Kernel->Slots = static_cast<BlockSlots *>(std::calloc(
        1, sizeof(BlockSlots) +
               SlotCount * Count *
                   (sizeof(Ballot) + SampleCount * sizeof(int64_t))));
  BlockSlots *Slots = Kernel->Slots;
  if (!Slots)
    return;

  // A new block takes the place of the rarest.
  unsigned Slot = 0, Rarest = 0;
  for (; Slot < SlotCount; ++Slot) {
    if (Slots->Launches[Slot] &&
        !std::memcmp(Slots->Block[Slot], Fields, sizeof(Slots->Block[0])))
      break;
    if (Slots->Launches[Slot] < Slots->Launches[Rarest])
      Rarest = Slot;
  }
  if (Slot == SlotCount) {
    Slot = Rarest;
    Slots->Launches[Slot] = 0;
    std::memcpy(Slots->Block[Slot], Fields, sizeof(Slots->Block[0]));
    std::memset(Slots->ballots(Slot, Count), 0, Count * sizeof(Ballot));
  }

  if (uint64_t Place = placeInSample(Slots->Launches[Slot]++);
      Place < SampleCount)
    std::memcpy(Slots->sample(Slot, Place, Count), Fields + Axes,
                Count * sizeof(int64_t));
  for (uint64_t I = 0; I < Count; ++I) {
    Ballot &B = Slots->ballots(Slot, Count)[I];
    if (!B.Votes)
      B.Value = Fields[Axes + I];
    B.Votes += B.Value == Fields[Axes + I] ? 1 : -1;
  }
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)

static void writeBallots(FILE *File, const Ballot *Ballots, uint64_t Count) {
  for (uint64_t I = 0; I < Count; ++I)
    std::fprintf(File, "%s{\"value\":%" PRId64 ",\"votes\":%" PRIu64 "}",
                 I ? "," : "", Ballots[I].Value, Ballots[I].Votes);
}

static void writeKernel(FILE *File, RecordedKernel &K) {
  SpinLock Hold(K.Lock);
  uint64_t Count = K.FieldCount - Axes;
  std::fprintf(File, "\n{%s,\"blocks\":[", K.Identity);
  const char *Separator = "";
  for (unsigned Slot = 0; K.Slots && Slot < SlotCount; ++Slot) {
    if (!K.Slots->Launches[Slot])
      continue;
    const int64_t *Block = K.Slots->Block[Slot];
    std::fprintf(File,
                 "%s\n  {\"block\":[%" PRId64 ",%" PRId64 ",%" PRId64
                 "],\"launches\":%" PRIu64 ",\"grid\":[",
                 Separator, Block[0], Block[1], Block[2],
                 K.Slots->Launches[Slot]);
    writeBallots(File, K.Slots->ballots(Slot, Count), Axes);
    std::fputs("],\"arguments\":[", File);
    writeBallots(File, K.Slots->ballots(Slot, Count) + Axes, Count - Axes);
    std::fputs("],\"samples\":[", File);
    for (uint64_t N = 0; N < SampleCount && N < K.Slots->Launches[Slot]; ++N) {
      std::fputs(N ? ",[" : "[", File);
      for (uint64_t I = 0; I < Count; ++I)
        std::fprintf(File, "%s%" PRId64, I ? "," : "",
                     K.Slots->sample(Slot, N, Count)[I]);
      std::fputc(']', File);
    }
    std::fputs("]}", File);
    Separator = ",";
  }
  std::fputs("]}", File);
}

/// Writes under a name that no other process has, and that readers skip until
/// the file is whole.
static bool writeProfile(const char *Folder) {
  char Path[PATH_MAX], Final[PATH_MAX + 32];
  if (std::snprintf(Path, sizeof(Path), "%s/launches-XXXXXX", Folder) >=
      PATH_MAX) {
    errno = ENAMETOOLONG;
    return false;
  }
  for (char *Slash = Path; (Slash = std::strchr(Slash + 1, '/'));) {
    *Slash = '\0';
    if (mkdir(Path, 0777) && errno != EEXIST)
      return false;
    *Slash = '/';
  }
  int Descriptor = mkstemp(Path);
  FILE *File = Descriptor < 0 ? nullptr : fdopen(Descriptor, "w");
  if (!File)
    return false;
  fchmod(Descriptor, 0644);

  std::fputs("{\"version\":2,\"profile\":[", File);
  for (RecordedKernel *K = Kernels; K; K = K->Next) {
    writeKernel(File, *K);
    std::fputs(K->Next ? "," : "\n]}\n", File);
  }
  std::snprintf(Final, sizeof(Final), "%s-%ld.json", Path, long(getpid()));
  bool Failed = std::ferror(File);
  if (!std::fclose(File) && !Failed && !std::rename(Path, Final))
    return true;
  int Cause = errno;
  unlink(Path);
  errno = Cause;
  return false;
}

/// Runs after the program's own destructors, which may launch too.
[[gnu::destructor(101)]] static void writeAtExit() {
  const char *Folder = std::getenv("SUBARCH_PROFILE_DIR");
  if (!Folder || !*Folder)
    Folder = "subarch-profile";
  SpinLock Hold(ListLock);
  if (Kernels && !writeProfile(Folder))
    std::fprintf(stderr,
                 "subarch: cannot write a profile in '%s': %s; set "
                 "SUBARCH_PROFILE_DIR\n",
                 Folder, std::strerror(errno));
}
