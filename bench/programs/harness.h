// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Buffers and timing for the benchmark programs, in CUDA or HIP.
#ifndef SUBARCH_BENCH_HARNESS_H
#define SUBARCH_BENCH_HARNESS_H

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define GPU(Name) hip##Name
#else
#define GPU(Name) cuda##Name
#endif

inline void check(GPU(Error_t) Status) {
  if (Status == GPU(Success))
    return;
  std::fprintf(stderr, "%s\n", GPU(GetErrorString)(Status));
  std::exit(1);
}

/// Whether to check results alone, with little work, as on a CPU.
inline bool isTrial() { return std::getenv("SUBARCH_BENCH_TRIAL"); }

/// A size that no compiler can know. A trial takes \p Small, if there is one.
inline int atRunTime(int Value, int Small = 0) {
  volatile int Hidden = Small && isTrial() ? Small : Value;
  return Hidden;
}

/// Device memory, filled with repeatable numbers from 0 to 255.
template <typename T> T *buffer(size_t Count) {
  std::vector<T> Host(Count);
  unsigned State = Count;
  for (T &Element : Host)
    Element = (State = State * 1664525 + 1013904223) >> 24;
  void *Device;
  check(GPU(Malloc)(&Device, Count * sizeof(T)));
  check(GPU(Memcpy)(Device, Host.data(), Count * sizeof(T),
                    GPU(MemcpyHostToDevice)));
  return static_cast<T *>(Device);
}

/// Prints the median time of \p Launch after a warm-up, and a checksum of
/// \p Output that depends on the order of its elements.
template <typename T, typename Function>
void measure(const char *Name, const T *Output, size_t Count, Function Launch) {
  const int WarmUp = isTrial() ? 0 : 5, Runs = isTrial() ? 1 : 31;
  GPU(Event_t) Start, Stop;
  check(GPU(EventCreate)(&Start));
  check(GPU(EventCreate)(&Stop));
  std::vector<float> Times(WarmUp + Runs);
  for (float &Time : Times) {
    check(GPU(EventRecord)(Start));
    Launch();
    check(GPU(GetLastError)());
    check(GPU(EventRecord)(Stop));
    check(GPU(EventSynchronize)(Stop));
    check(GPU(EventElapsedTime)(&Time, Start, Stop));
  }
  std::sort(Times.begin() + WarmUp, Times.end());

  std::vector<T> Host(Count);
  check(GPU(Memcpy)(Host.data(), Output, Count * sizeof(T),
                    GPU(MemcpyDeviceToHost)));
  double Sum = 0;
  for (size_t I = 0; I < Count; ++I)
    Sum += double(Host[I]) * (I % 97 + 1);
  std::printf("%s %.6f %.9e\n", Name, Times[WarmUp + Runs / 2], Sum);
}

#endif // SUBARCH_BENCH_HARNESS_H
