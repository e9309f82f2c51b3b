//===- timer.cpp - Times the kernels of any program -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// pack.py links this in, and has the linker wrap the runtime's calls. It puts a
// pair of events around each launch, and hashes what the host copies back. At
// exit it writes a line for the results, and one for each kernel.
//
//===----------------------------------------------------------------------===//

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#ifdef TIMES_HIP
#define GPU(Before, Name) Before##hip##Name
#else
#define GPU(Before, Name) Before##cuda##Name
#endif

namespace {

struct Dim3 {
  unsigned X, Y, Z;
};

/// As cudaLaunchConfig_t begins.
struct Configuration {
  Dim3 Grid, Block;
  size_t Shared;
  void *Stream;
};

struct Totals {
  uint64_t Launches = 0, Bytes = 0;
  double Milliseconds = 0;
};

struct Pending {
  Totals *Kernel;
  void *Start, *Stop;
};

struct Allocation {
  size_t Bytes;
  bool IsManaged;
};

struct State {
  std::recursive_mutex Lock;
  std::map<const void *, std::string> Symbols;
  std::map<std::string, Totals> Kernels;
  std::map<std::string, std::vector<size_t>> ParameterSizes;
  std::map<uintptr_t, Allocation> Allocations;
  std::vector<Pending> Launches;
  /// Of all that the host has got back from the device.
  uint64_t Hash = 0, Received = 0;
  double AsFloats = 0, AsDoubles = 0;
};

} // namespace

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)
extern "C" {
int GPU(, DeviceSynchronize)();
int GPU(, EventCreate)(void **);
int GPU(, EventDestroy)(void *);
int GPU(, EventElapsedTime)(float *, void *, void *);
int GPU(, EventRecord)(void *, void *);
int GPU(, EventSynchronize)(void *);
int GPU(, StreamIsCapturing)(void *, int *);
int GPU(, StreamSynchronize)(void *);
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)

/// It outlives the program's destructors.
static State &state() {
  static auto &Only = *new State;
  return Only;
}

static void collect() {
  std::lock_guard Held(state().Lock);
  for (auto [Kernel, Start, Stop] : state().Launches) {
    float Milliseconds = 0;
    GPU(, EventSynchronize)(Stop);
    GPU(, EventElapsedTime)(&Milliseconds, Start, Stop);
    Kernel->Milliseconds += Milliseconds;
    GPU(, EventDestroy)(Start);
    GPU(, EventDestroy)(Stop);
  }
  state().Launches.clear();
}

static void report() {
  collect();
  const State &S = state();
  const char *Path = std::getenv("SUBARCH_TIMER_OUTPUT");
  std::ofstream Out(Path ? Path : "/dev/stderr");
  Out.precision(12);
  Out << S.Received << ' ' << S.Hash << ' ' << S.AsFloats << ' ' << S.AsDoubles
      << '\n';
  for (const auto &[Symbol, Kernel] : S.Kernels)
    Out << Symbol << ' ' << Kernel.Launches << ' ' << Kernel.Milliseconds << ' '
        << Kernel.Bytes << '\n';
}

static void start() {
  const char *Sizes = std::getenv("SUBARCH_TIMER_PARAMETERS");
  std::ifstream In(Sizes ? Sizes : "");
  for (std::string Line, Symbol; std::getline(In, Line);) {
    std::istringstream Words(Line);
    Words >> Symbol;
    for (size_t Size = 0; Words >> Size;)
      state().ParameterSizes[Symbol].push_back(Size);
  }
  std::atexit(report);
}

/// The allocation that holds \p Address, or null.
static const std::pair<const uintptr_t, Allocation> *
ownerOf(uintptr_t Address) {
  auto Found = state().Allocations.upper_bound(Address);
  if (Found == state().Allocations.begin())
    return nullptr;
  --Found;
  return Address - Found->first < Found->second.Bytes ? &*Found : nullptr;
}

/// The size of the buffers that a launch's arguments point into.
static uint64_t footprint(const std::string &Symbol, void **Arguments) {
  std::map<uintptr_t, size_t> Buffers;
  for (size_t Size : state().ParameterSizes[Symbol]) {
    const char *Argument = static_cast<const char *>(*Arguments++);
    for (size_t At = 0; At + sizeof(uintptr_t) <= Size;
         At += sizeof(uintptr_t)) {
      uintptr_t Address = 0;
      std::memcpy(&Address, Argument + At, sizeof(Address));
      if (const auto *Owner = ownerOf(Address))
        Buffers[Owner->first] = Owner->second.Bytes;
    }
  }
  uint64_t Bytes = 0;
  for (const auto &Buffer : Buffers)
    Bytes += Buffer.second;
  return Bytes;
}

template <typename Function>
static int timeLaunch(const void *Handle, void **Arguments, void *Stream,
                      Function Launch) {
  constexpr size_t MaxPending = 512;
  int IsCaptured = 0;
  if (Stream && (GPU(, StreamIsCapturing)(Stream, &IsCaptured) || IsCaptured))
    return Launch();
  State &S = state();
  std::lock_guard Held(S.Lock);
  Pending P{};
  GPU(, EventCreate)(&P.Start);
  GPU(, EventCreate)(&P.Stop);
  // Now that the runtime is up, report() will run before it goes down.
  static std::once_flag Started;
  std::call_once(Started, start);
  GPU(, EventRecord)(P.Start, Stream);
  int Status = Launch();
  GPU(, EventRecord)(P.Stop, Stream);
  if (Status || S.Symbols[Handle].empty())
    return Status;
  P.Kernel = &S.Kernels[S.Symbols[Handle]];
  ++P.Kernel->Launches;
  P.Kernel->Bytes += footprint(S.Symbols[Handle], Arguments);
  S.Launches.push_back(P);
  if (S.Launches.size() == MaxPending)
    collect();
  return Status;
}

template <typename T> static double sumAs(const char *Data, size_t Size) {
  double Sum = 0;
  for (size_t I = 0; I < Size / sizeof(T); ++I) {
    T Element;
    std::memcpy(&Element, Data + I * sizeof(T), sizeof(T));
    if (std::abs(Element) < T(1e30))
      Sum += std::abs(Element) * double(I % 7 + 1);
  }
  return Sum;
}

/// The types are unknown, so there is a sum for each kind of float.
static void digest(const void *Start, size_t Size) {
  State &S = state();
  const char *Data = static_cast<const char *>(Start);
  S.Received += Size;
  S.Hash = S.Hash * 31 + std::hash<std::string_view>()({Data, Size});
  S.AsFloats += sumAs<float>(Data, Size);
  S.AsDoubles += sumAs<double>(Data, Size);
}

static bool comesBack(const void *To, const void *From) {
  std::lock_guard Held(state().Lock);
  return ownerOf(uintptr_t(From)) && !ownerOf(uintptr_t(To));
}

static int noteAllocation(int Status, void **Start, Allocation Made) {
  std::lock_guard Held(state().Lock);
  if (!Status)
    state().Allocations[uintptr_t(*Start)] = Made;
  return Status;
}

// The linker sends each call of these here. A runtime may lack some.
#define WRAP(Before, Name, ...)                                                \
  [[gnu::weak]] int GPU(__real_##Before, Name)(__VA_ARGS__);                   \
  int GPU(__wrap_##Before, Name)(__VA_ARGS__)
#define WRAP_LAUNCH(Before, Name, Default)                                     \
  WRAP(Before, Name, const void *Handle, Dim3 Grid, Dim3 Block,                \
       void **Arguments, size_t Shared, void *Stream) {                        \
    return timeLaunch(Handle, Arguments, Stream ? Stream : (Default), [&] {    \
      return GPU(__real_##Before, Name)(Handle, Grid, Block, Arguments,        \
                                        Shared, Stream);                       \
    });                                                                        \
  }

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier,performance-no-int-to-ptr)
extern "C" {

static void *const PerThreadStream = reinterpret_cast<void *>(2);
WRAP_LAUNCH(, LaunchKernel, nullptr)
WRAP_LAUNCH(, LaunchKernel_ptsz, PerThreadStream)
WRAP_LAUNCH(, LaunchCooperativeKernel, nullptr)
WRAP_LAUNCH(__, LaunchKernel, nullptr)
WRAP_LAUNCH(__, LaunchKernel_ptsz, PerThreadStream)

WRAP(, LaunchKernelExC, const Configuration *C, const void *Handle,
     void **Arguments) {
  return timeLaunch(Handle, Arguments, C ? C->Stream : nullptr, [&] {
    return GPU(__real_, LaunchKernelExC)(C, Handle, Arguments);
  });
}

WRAP(__, RegisterFunction, void *Image, const void *Handle, char *Function,
     const char *Symbol, int Threads, void *A, void *B, void *C, void *D,
     void *E) {
  state().Symbols[Handle] = Symbol;
  return GPU(__real___, RegisterFunction)(Image, Handle, Function, Symbol,
                                          Threads, A, B, C, D, E);
}

/// From CUDA 13 on, nvcc's stubs launch by a second handle.
WRAP(__, GetKernel, const void **Second, const void *Handle) {
  int Status = GPU(__real___, GetKernel)(Second, Handle);
  std::lock_guard Held(state().Lock);
  state().Symbols[*Second] = state().Symbols[Handle];
  return Status;
}

WRAP(, Malloc, void **Start, size_t Size) {
  return noteAllocation(GPU(__real_, Malloc)(Start, Size), Start,
                        {Size, false});
}

WRAP(, MallocManaged, void **Start, size_t Size, unsigned Flags) {
  return noteAllocation(GPU(__real_, MallocManaged)(Start, Size, Flags), Start,
                        {Size, true});
}

WRAP(, Free, void *Start) {
  std::lock_guard Held(state().Lock);
  auto Node = state().Allocations.extract(uintptr_t(Start));
  if (Node && Node.mapped().IsManaged && !GPU(, DeviceSynchronize)())
    digest(Start, Node.mapped().Bytes);
  return GPU(__real_, Free)(Start);
}

WRAP(, Memcpy, void *To, const void *From, size_t Size, int Kind) {
  int Status = GPU(__real_, Memcpy)(To, From, Size, Kind);
  if (std::lock_guard Held(state().Lock); !Status && comesBack(To, From))
    digest(To, Size);
  return Status;
}

WRAP(, MemcpyAsync, void *To, const void *From, size_t Size, int Kind,
     void *Stream) {
  int Status = GPU(__real_, MemcpyAsync)(To, From, Size, Kind, Stream),
      IsCaptured = 0;
  if (Status || !comesBack(To, From) ||
      GPU(, StreamIsCapturing)(Stream, &IsCaptured) || IsCaptured)
    return Status;
  GPU(, StreamSynchronize)(Stream);
  std::lock_guard Held(state().Lock);
  digest(To, Size);
  return Status;
}

WRAP(, DeviceReset, void) {
  collect();
  return GPU(__real_, DeviceReset)();
}
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier,performance-no-int-to-ptr)
