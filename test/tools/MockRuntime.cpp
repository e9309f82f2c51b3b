//===- MockRuntime.cpp - A GPU runtime that only keeps a log --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Stands in for libcudart and libamdhip64. In the working directory it writes
// N.image for each registered binary, and launches.jsonl with a line for each
// launch that the hardware's limits allow.
//
//===----------------------------------------------------------------------===//

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace {

struct Dim3 {
  uint32_t X, Y, Z;
};

struct Launch {
  const void *Kernel;
  Dim3 Grid, Block;
  uint32_t Shared;
  /// The layout is that of cudaKernelNodeParams.
  void *Unused[2];
};

using Graph = std::vector<Launch>;

struct Stream {
  Graph *Capture = nullptr;
};

/// As cudaLaunchConfig_t begins.
struct Configuration {
  Dim3 Grid, Block;
  size_t Shared;
  Stream *Queue;
};

struct Handle {
  /// The number of the image, and the name in it.
  std::vector<std::pair<intptr_t, std::string>> Kernels;
  int SharedLimit = 48 * 1024;
};

thread_local std::vector<Configuration> Pushed;

} // namespace

static Handle &lookup(const void *Kernel) {
  // Never destroyed, so that static destructors can launch.
  static auto &Handles = *new std::map<const void *, Handle>;
  return Handles[Kernel];
}

template <typename T> static T readAt(const char *Data, size_t Offset) {
  T Value;
  std::memcpy(static_cast<void *>(&Value), Data + Offset, sizeof(T));
  return Value;
}

static intptr_t saveImage(const char *Data, size_t Size) {
  static intptr_t Count = 0;
  std::ofstream(std::to_string(++Count) + ".image").write(Data, Size);
  return Count;
}

static Graph *captureOf(Stream *Queue) {
  // The small numbers name default streams.
  return reinterpret_cast<uintptr_t>(Queue) > 2 ? Queue->Capture : nullptr;
}

static std::string format(Dim3 D) {
  return "[" + std::to_string(D.X) + "," + std::to_string(D.Y) + "," +
         std::to_string(D.Z) + "]";
}

static int launch(const void *Kernel, const Configuration &C) {
  const Handle &H = lookup(Kernel);
  if (H.Kernels.empty())
    std::abort();
  auto Within = [](Dim3 D, uint32_t X, uint32_t Y, uint32_t Z) {
    return D.X && D.Y && D.Z && D.X <= X && D.Y <= Y && D.Z <= Z;
  };
  if (!Within(C.Grid, INT32_MAX, 65535, 65535) ||
      !Within(C.Block, 1024, 1024, 64) ||
      C.Block.X * C.Block.Y * C.Block.Z > 1024)
    return 9;
  if (Graph *Nodes = captureOf(C.Queue)) {
    Nodes->push_back({Kernel, C.Grid, C.Block, uint32_t(C.Shared)});
    return 0;
  }
  std::ofstream Log("launches.jsonl", std::ios::app);
  for (const auto &[Image, Name] : H.Kernels)
    Log << R"({"image":)" << Image << R"(,"name":")" << Name << R"(","grid":)"
        << format(C.Grid) << R"(,"block":)" << format(C.Block)
        << R"(,"shared":)" << C.Shared << R"(,"shared_limit":)" << H.SharedLimit
        << "}\n";
  return 0;
}

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)
extern "C" {

intptr_t __cudaRegisterFatBinary(const char *Wrapper) {
  const char *Data = readAt<const char *>(Wrapper, 8);
  return saveImage(Data, readAt<uint16_t>(Data, 6) + readAt<uint64_t>(Data, 8));
}

/// Saves the last entry of the bundle; the first is the host's.
intptr_t __hipRegisterFatBinary(const char *Wrapper) {
  const char *Data = readAt<const char *>(Wrapper, 8);
  size_t Entry = 32;
  for (auto Left = readAt<uint64_t>(Data, 24); Left > 1; --Left)
    Entry += 24 + readAt<uint64_t>(Data, Entry + 16);
  return saveImage(Data + readAt<uint64_t>(Data, Entry),
                   readAt<uint64_t>(Data, Entry + 8));
}

void __cudaRegisterFunction(intptr_t Image, const void *Kernel, char *,
                            const char *Name) {
  lookup(Kernel).Kernels.emplace_back(Image, Name);
}

int __cudaPushCallConfiguration(Dim3 Grid, Dim3 Block, size_t Shared,
                                Stream *Queue) {
  Pushed.push_back({Grid, Block, Shared, Queue});
  return 0;
}

int __cudaPopCallConfiguration(Dim3 *Grid, Dim3 *Block, size_t *Shared,
                               Stream **Queue) {
  Configuration C = Pushed.at(Pushed.size() - 1);
  Pushed.pop_back();
  *Grid = C.Grid;
  *Block = C.Block;
  *Shared = C.Shared;
  *Queue = C.Queue;
  return 0;
}

int cudaLaunchKernel(const void *Kernel, Dim3 Grid, Dim3 Block, void **,
                     size_t Shared, Stream *Queue) {
  return launch(Kernel, {Grid, Block, Shared, Queue});
}

int cudaLaunchKernelExC(const Configuration *C, const void *Kernel) {
  return launch(Kernel, *C);
}

int cudaFuncSetAttribute(const void *Kernel, int Key, int Value) {
  constexpr int MaxDynamicShared = 8;
  if (Key == MaxDynamicShared)
    lookup(Kernel).SharedLimit = Value;
  return 0;
}

int cudaStreamCreate(Stream **Queue) { return !(*Queue = new Stream); }
int cudaStreamBeginCapture(Stream *Queue) {
  return !(Queue->Capture = new Graph);
}
int cudaStreamEndCapture(Stream *Queue, Graph **Nodes) {
  return !(*Nodes = std::exchange(Queue->Capture, nullptr));
}
int cudaStreamIsCapturing(Stream *Queue, int *Status) {
  *Status = captureOf(Queue) != nullptr;
  return 0;
}

int cudaGraphGetNodes(Graph *Nodes, Launch **Out, const size_t *Count) {
  for (size_t I = 0; I < *Count; ++I)
    Out[I] = &Nodes->at(I);
  return 0;
}
int cudaGraphKernelNodeGetParams(Launch *Node, Launch *Out) {
  return !(*Out = *Node).Kernel;
}
int cudaGraphKernelNodeSetParams(Launch *Node, const Launch *In) {
  return !(*Node = *In).Kernel;
}
int cudaGraphInstantiate(Graph **Out, Graph *Nodes) {
  return !(*Out = new Graph(*Nodes));
}
int cudaGraphLaunch(Graph *Nodes, Stream *Queue) {
  for (const Launch &L : *Nodes)
    launch(L.Kernel, {L.Grid, L.Block, L.Shared, Queue});
  return 0;
}

int cudaMalloc(void **Pointer, size_t Size) {
  return !(*Pointer = std::calloc(1, Size));
}
int cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *Blocks) {
  return !(*Blocks = 2);
}
int cudaDeviceSynchronize() { return 0; }

#define ALIAS(Name, Of) decltype(Of) Name __attribute__((alias(#Of)))
ALIAS(__cudaRegisterFatBinaryEnd, cudaDeviceSynchronize);
ALIAS(__cudaRegisterVar, cudaDeviceSynchronize);
ALIAS(__cudaUnregisterFatBinary, cudaDeviceSynchronize);
ALIAS(cudaLaunchCooperativeKernel, cudaLaunchKernel);
ALIAS(__hipPopCallConfiguration, __cudaPopCallConfiguration);
ALIAS(__hipPushCallConfiguration, __cudaPushCallConfiguration);
ALIAS(__hipRegisterFunction, __cudaRegisterFunction);
ALIAS(__hipRegisterVar, cudaDeviceSynchronize);
ALIAS(__hipUnregisterFatBinary, cudaDeviceSynchronize);
ALIAS(hipDeviceSynchronize, cudaDeviceSynchronize);
ALIAS(hipFuncSetAttribute, cudaFuncSetAttribute);
ALIAS(hipLaunchCooperativeKernel, cudaLaunchKernel);
ALIAS(hipLaunchKernel, cudaLaunchKernel);
ALIAS(hipMalloc, cudaMalloc);
ALIAS(hipStreamIsCapturing, cudaStreamIsCapturing);
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)
