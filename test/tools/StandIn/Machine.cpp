//===- Machine.cpp - A GPU made of fibers ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Machine.h"
#include "Fiber.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"
#include <cstring>
#include <list>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;
using namespace standin;

Registers standin::State;
uint32_t standin::CallSite;

namespace {

struct Thread {
  enum { Ready, AtBarrier, AtExchange, Done } Status = Ready;
  Dim3 ID;
  Fiber Context;
  /// What it brought to the exchange.
  uint64_t Mask, Value;
  uint32_t Site;
};

struct Block {
  Block() = default;
  Block(const Block &) = delete;
  ~Block() {
    for (Thread &T : Threads)
      T.Context.release();
  }

  Dim3 ID;
  std::vector<Thread> Threads;
  /// The last exchange of each warp.
  std::vector<WarpValues> Exchanges;
  uint32_t Living = 0;
  BarrierCount Arriving = {}, LastBarrier = {};
  /// Its shared memory, while another block runs.
  std::string Saved;
};

} // namespace

static function_ref<void()> CurrentKernel;
static Block *CurrentBlock;
static Thread *Current;
static Outcome Result;
/// Turns that threads have given up since any of them finished.
static uint64_t IdleTurns;

void standin::unsupported(const Twine &What) {
  std::fflush(nullptr);
  errs() << "stand-in: unsupported: " << What << '\n';
  _exit(77);
}

char *standin::sharedMemory() {
  static void *Memory = mmap(nullptr, SharedMemorySize, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
  return static_cast<char *>(Memory);
}

void standin::stop(Outcome Why) {
  Result = Why;
  Current->Context.suspend();
  llvm_unreachable("a stopped thread was resumed");
}

void standin::yield() {
  constexpr uint64_t Patience = 50'000'000;
  if (++IdleTurns > Patience)
    stop(Outcome::Hang);
  Current->Context.suspend();
}

BarrierCount standin::barrier(bool Predicate) {
  Current->Status = Thread::AtBarrier;
  ++CurrentBlock->Arriving.Arrived;
  CurrentBlock->Arriving.True += Predicate;
  Current->Context.suspend();
  return CurrentBlock->LastBarrier;
}

const WarpValues &standin::exchange(uint64_t Mask, uint64_t Value) {
  Current->Status = Thread::AtExchange;
  Current->Mask = Mask;
  Current->Value = Value;
  Current->Site = CallSite;
  Current->Context.suspend();
  return CurrentBlock
      ->Exchanges[(Current - CurrentBlock->Threads.data()) / State.WarpSize];
}

static void threadMain() {
  CurrentKernel();
  Current->Status = Thread::Done;
  Current->Context.suspend();
}

/// The lanes that go on together with \p Leader, or 0 if it must wait.
static uint64_t groupOf(const Thread &Leader, ArrayRef<Thread> Warp) {
  uint64_t Lanes = 0;
  for (auto [Lane, T] : enumerate(Warp)) {
    if (T.Status == Thread::Done || (Leader.Mask && !(Leader.Mask >> Lane & 1)))
      continue;
    if (T.Status == Thread::AtExchange && T.Mask == Leader.Mask &&
        (Leader.Mask || T.Site == Leader.Site))
      Lanes |= uint64_t(1) << Lane;
    // Lanes that have diverged meet again further on in the code.
    else if (Leader.Mask || T.Status == Thread::Ready ||
             (T.Status == Thread::AtExchange && !T.Mask &&
              T.Site < Leader.Site))
      return 0;
  }
  return Lanes;
}

static bool finishExchange(MutableArrayRef<Thread> Warp, WarpValues &Exchange) {
  for (const Thread &Leader : Warp) {
    uint64_t Lanes =
        Leader.Status == Thread::AtExchange ? groupOf(Leader, Warp) : 0;
    if (!Lanes)
      continue;
    Exchange = {Lanes, {}};
    for (auto [Lane, T] : enumerate(Warp))
      if (Lanes >> Lane & 1) {
        Exchange.Values[Lane] = T.Value;
        T.Status = Thread::Ready;
      }
    return true;
  }
  return false;
}

/// Returns whether some lane could go on, but should give others a turn.
static bool runWarp(MutableArrayRef<Thread> Warp, WarpValues &Exchange) {
  constexpr unsigned Rounds = 64;
  for (unsigned Round = 0;;) {
    bool AnyReady = false;
    for (auto [Lane, T] : enumerate(Warp)) {
      if (T.Status != Thread::Ready || Result != Outcome::Finished)
        continue;
      State.ThreadID = T.ID;
      State.LaneID = Lane;
      Current = &T;
      T.Context.resume(threadMain);
      AnyReady |= T.Status == Thread::Ready;
      if (T.Status == Thread::Done) {
        T.Context.release();
        --CurrentBlock->Living;
        IdleTurns = 0;
      }
    }
    if (!finishExchange(Warp, Exchange) && !AnyReady)
      return false;
    if (AnyReady && ++Round == Rounds)
      return true;
  }
}

/// Runs \p B until it ends, or until its threads may be waiting for another.
static void runBlock(Block &B) {
  CurrentBlock = &B;
  State.BlockID = B.ID;
  while (B.Living && Result == Outcome::Finished) {
    bool IsPolling = false;
    MutableArrayRef<Thread> Rest = B.Threads;
    for (WarpValues &Exchange : B.Exchanges) {
      MutableArrayRef<Thread> Warp = Rest.take_front(State.WarpSize);
      Rest = Rest.drop_front(Warp.size());
      IsPolling |= runWarp(Warp, Exchange);
    }
    if (IsPolling || Result != Outcome::Finished)
      return;
    if (B.Arriving.Arrived != B.Living)
      Result = Outcome::Hang;
    B.LastBarrier = std::exchange(B.Arriving, {});
    for (Thread &T : B.Threads)
      if (T.Status == Thread::AtBarrier)
        T.Status = Thread::Ready;
    // One thread may poll, while the others wait for it at a barrier.
    constexpr uint64_t LongWait = 1024;
    if (IdleTurns > LongWait)
      return;
  }
}

static Dim3 positionOf(uint64_t Index, const Dim3 &Size) {
  return {uint32_t(Index % Size[0]), uint32_t(Index / Size[0] % Size[1]),
          uint32_t(Index / Size[0] / Size[1])};
}

static void setSizes(const GridLaunch &L) {
  State = {};
  State.Block = L.Block;
  State.Grid = State.WholeBlocks = L.Grid;
  State.Cluster = L.Cluster;
  State.WarpSize = L.WarpSize;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    State.PacketBlock[Axis] = State.HiddenBlock[Axis] = L.Block[Axis];
    State.WorkItems[Axis] = L.Block[Axis] * L.Grid[Axis];
  }
}

Outcome standin::runGrid(const GridLaunch &L, function_ref<void()> Kernel) {
  setSizes(L);
  CurrentKernel = Kernel;
  Result = Outcome::Finished;
  IdleTurns = 0;
  std::memset(sharedMemory(), 0, L.SharedBytes);
  std::vector<Thread> Fresh(size_t(L.Block[0]) * L.Block[1] * L.Block[2]);
  for (auto [Index, T] : enumerate(Fresh))
    T.ID = positionOf(Index, L.Block);

  uint64_t Next = 0;
  uint64_t Count =
      L.OnlyBlock ? 1 : uint64_t(L.Grid[0]) * L.Grid[1] * L.Grid[2];
  std::list<Block> Started;
  while ((Next < Count || !Started.empty()) && Result == Outcome::Finished) {
    if (Next < Count && Started.size() < L.Resident) {
      Block &New = Started.emplace_front();
      New.ID = L.OnlyBlock.value_or(positionOf(Next++, L.Grid));
      New.Threads = Fresh;
      New.Living = Fresh.size();
      New.Exchanges.resize((Fresh.size() - 1) / L.WarpSize + 1);
    }
    Block &B = Started.front();
    copy(B.Saved, sharedMemory());
    runBlock(B);
    if (!B.Living) {
      Started.pop_front();
      continue;
    }
    B.Saved.assign(sharedMemory(), L.SharedBytes);
    Started.splice(Started.end(), Started, Started.begin());
  }
  return Result;
}
