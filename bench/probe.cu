// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Measures the card's bandwidth, and tests what Subarch assumes of its runtime.
#include "programs/harness.h"

// probe.json declares their blocks.
__global__ void exact(int *Count) { atomicAdd(Count, 1); }
__global__ void bounded(int *Count) { atomicAdd(Count, 1); }

__global__ void plain(int *Count) { atomicAdd(Count, 1); }
__global__ void twin(int *Count) { atomicAdd(Count, 1); }

/// How many threads ran, or -1 for a launch that was refused and ran none.
static int launch(void (*Kernel)(int *), dim3 Grid, dim3 Block,
                  size_t Shared = 0) {
  static int *Count = buffer<int>(1);
  check(GPU(Memset)(Count, 0, sizeof(int)));
  // A guard may pass an original the longer array that it made for a copy.
  void *Arguments[] = {&Count, nullptr};
  bool IsRefused = GPU(LaunchKernel)((const void *)Kernel, Grid, Block,
                                     Arguments, Shared, nullptr);
  (void)GPU(GetLastError)();
  int Threads = 0;
  check(GPU(Memcpy)(&Threads, Count, sizeof(int), GPU(MemcpyDeviceToHost)));
  return IsRefused && !Threads ? -1 : Threads;
}

static void say(bool Holds, const char *Assumption) {
  std::printf("%s %s\n", Holds ? "holds" : "BROKEN", Assumption);
}

/// In GB/s, of a copy, counting what is read and what is written.
static double bandwidth() {
  size_t Bytes = atRunTime(1 << 29, 1 << 12);
  char *Memory = nullptr;
  check(GPU(Malloc)((void **)&Memory, 2 * Bytes));
  GPU(Event_t) Start, Stop;
  check(GPU(EventCreate)(&Start));
  check(GPU(EventCreate)(&Stop));
  float Least = 1e9;
  for (int Round = 0; Round < 20; ++Round) {
    float Time = 0;
    check(GPU(EventRecord)(Start));
    check(
        GPU(Memcpy)(Memory, Memory + Bytes, Bytes, GPU(MemcpyDeviceToDevice)));
    check(GPU(EventRecord)(Stop));
    check(GPU(EventSynchronize)(Stop));
    check(GPU(EventElapsedTime)(&Time, Start, Stop));
    Least = std::min(Least, Time);
  }
  return 2e-6 * Bytes / Least;
}

int main() {
  std::printf("%g\n", bandwidth());
  say(launch(exact, 2, dim3(64, 2)) == 256 && launch(bounded, 1, 64) == 64,
      "a launch within its kernel's bound runs");
  say(launch(bounded, 1, 65) < 0 && launch(bounded, 1, dim3(33, 2)) < 0,
      "a launch that breaks its kernel's bound is refused");
  say(launch(plain, 1, 1025) < 0 && launch(plain, 1, dim3(64, 32)) < 0,
      "a block that is too large for the GPU is refused");
  say(launch(plain, 0, 32) < 0 && launch(plain, 1, 0) < 0,
      "an empty grid or block is refused");
#ifndef __HIP__
  say(launch(exact, 1, 128) < 0 && launch(exact, 1, dim3(64, 1)) < 0,
      "a launch with another block than its kernel requires is refused");
  say(launch(plain, dim3(1, 65536), 1) < 0,
      "a grid with over 65,535 blocks along y is refused");
  constexpr int Large = 49 << 10;
  check(cudaFuncSetAttribute(
      (const void *)plain, cudaFuncAttributeMaxDynamicSharedMemorySize, Large));
  say(launch(plain, 1, 1, Large) == 1 && launch(twin, 1, 1, Large) < 0,
      "over 48 KiB of shared memory need a setting on that very kernel");
#endif
}
