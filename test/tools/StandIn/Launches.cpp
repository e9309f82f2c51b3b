//===- Launches.cpp - Launches, attributes and queries --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Machine.h"
#include "Runtime.h"
#include <cstdlib>
#include <unistd.h>

using namespace llvm;
using namespace standin;

namespace {

/// As cudaLaunchAttribute.
struct LaunchAttribute {
  enum { Cooperative = 2, Cluster = 4, Overlap = 6, Priority = 8 } Key;
  alignas(8) uint32_t Values[16];
};

/// As cudaLaunchConfig_t.
struct Configuration {
  Dim3 Grid, Block;
  size_t Shared;
  void *Stream;
  const LaunchAttribute *Attributes = nullptr;
  unsigned AttributeCount = 0;
};

/// As cudaFuncAttributes begins.
struct FunctionAttributes {
  size_t Shared, Constant, Local;
  int MaxThreads, Registers, PTXVersion, BinaryVersion, CacheMode;
  int MaxDynamicShared;
};

} // namespace

static std::vector<Configuration> &pushed() {
  static auto &Stack = *new std::vector<Configuration>;
  return Stack;
}

static uint64_t volume(const Dim3 &D) { return uint64_t(D[0]) * D[1] * D[2]; }

static Symbol *findKernel(const void *Handle) {
  Symbol *K = findSymbol(Handle);
  return K && K->Owner->code().Kernels.contains(K->Name) ? K : nullptr;
}

static uint32_t maxThreads(const Symbol &K) {
  const DeviceCode &Code = K.Owner->code();
  KernelDirectives D = Code.Kernels.lookup(K.Name);
  if (D.Block[0] && Code.Processor->isNVIDIA())
    return volume(D.Block);
  return D.MaxThreads ? D.MaxThreads : Code.Processor->MaxThreadsPerBlock;
}

static uint32_t maxDynamicShared(const Symbol &K) {
  const subarch::Arch &A = *K.Owner->code().Processor;
  uint32_t Default = A.SharedPerBlock - K.Owner->resources(K.Name).SharedBytes;
  return A.isNVIDIA() ? K.MaxDynamicShared.value_or(Default) : Default;
}

static unsigned resident(const Symbol &K, uint32_t Threads, size_t Shared) {
  if (Threads > maxThreads(K) || Shared > maxDynamicShared(K))
    return 0;
  return residentBlocks(*K.Owner->code().Processor, K.Owner->resources(K.Name),
                        Threads, Shared);
}

/// Refuses what every runtime refuses, and alters what some runtime alters.
static Status admit(const Symbol &K, GridLaunch &L, size_t Shared,
                    std::optional<Dim3> Cluster) {
  const DeviceCode &Code = K.Owner->code();
  const subarch::Arch &A = *Code.Processor;
  KernelDirectives D = Code.Kernels.lookup(K.Name);
  L.Cluster = D.Cluster[0] ? D.Cluster : Cluster.value_or(K.Cluster);
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (!L.Block[Axis] || L.Block[Axis] > A.MaxBlock[Axis] || !L.Grid[Axis] ||
        L.Grid[Axis] > A.MaxGrid[Axis] || L.Grid[Axis] % L.Cluster[Axis])
      return InvalidConfiguration;
  if (volume(L.Block) > A.MaxThreadsPerBlock)
    return InvalidConfiguration;
  if (volume(L.Block) > maxThreads(K) || Shared > maxDynamicShared(K) ||
      (A.isNVIDIA() && D.Block[0] && D.Block != L.Block))
    return InvalidValue;
  for (unsigned Axis = 0; Axis < 3 && !A.isNVIDIA(); ++Axis) {
    uint32_t WorkItems = L.Grid[Axis] * L.Block[Axis];
    if (D.Block[0])
      L.Block[Axis] = D.Block[Axis];
    if (WorkItems % L.Block[Axis])
      unsupported("a partial block");
    L.Grid[Axis] = WorkItems / L.Block[Axis];
  }
  L.WarpSize = Code.WarpSize;
  L.SharedBytes = Code.StaticShared + Shared;
  if (L.SharedBytes > SharedMemorySize)
    unsupported("so much shared memory in one image");
  L.Resident = resident(K, volume(L.Block), Shared) * Multiprocessors;
  return L.Resident ? Success : OutOfResources;
}

static Status run(const Symbol &K, const GridLaunch &L, void **Arguments) {
  DeviceCode::Entry Kernel = K.Owner->code().entry(K.Name);
  Outcome Result = runGrid(L, [&] { Kernel(Arguments); });
  if (Result == Outcome::Finished || Result == Outcome::Trap)
    return Result == Outcome::Trap ? LaunchFailure : Success;
  std::fflush(nullptr);
  errs() << "stand-in: " << K.Name
         << (Result == Outcome::Hang ? " hangs\n"
                                     : " reads a value outside its range\n");
  _exit(EXIT_FAILURE);
}

static Status launch(const void *Handle, const Configuration &C,
                     void **Arguments, bool IsCooperative) {
  std::optional<Dim3> Cluster;
  for (const LaunchAttribute &A : ArrayRef(C.Attributes, C.AttributeCount))
    if (A.Key == LaunchAttribute::Cooperative)
      IsCooperative = A.Values[0];
    else if (A.Key == LaunchAttribute::Cluster)
      Cluster = {A.Values[0], A.Values[1], A.Values[2]};
    else if (A.Key != LaunchAttribute::Overlap &&
             A.Key != LaunchAttribute::Priority)
      unsupported("the launch attribute " + Twine(int(A.Key)));
  Symbol *K = findKernel(Handle);
  GridLaunch L{C.Grid, C.Block};
  L.Resident = 0;
  Status Result = K ? admit(*K, L, C.Shared, Cluster) : InvalidDeviceFunction;
  if (!Result && IsCooperative && volume(L.Grid) > L.Resident)
    Result = CooperativeLaunchTooLarge;
  State.Executed = 0;
  if (!Result)
    Result = run(*K, L, Arguments);
  writeLog({{"name", K ? K->Name : ""},
            {"image", K ? K->Owner->Number : 0},
            {"grid", json::Array(C.Grid)},
            {"block", json::Array(C.Block)},
            {"status", int(Result)},
            {"registers", K ? K->Owner->resources(K->Name).Registers : 0},
            {"resident", L.Resident / Multiprocessors},
            {"executed", State.Executed}});
  return note(Result);
}

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)
extern "C" {

Status __cudaPushCallConfiguration(Dim3 Grid, Dim3 Block, size_t Shared,
                                   void *Stream) {
  pushed().push_back({Grid, Block, Shared, Stream});
  return Success;
}

Status __cudaPopCallConfiguration(Dim3 *Grid, Dim3 *Block, size_t *Shared,
                                  void **Stream) {
  if (pushed().empty())
    unsupported("a stub that is called without a configuration");
  const Configuration &C = pushed().back();
  std::tie(*Grid, *Block, *Shared, *Stream) =
      std::tie(C.Grid, C.Block, C.Shared, C.Stream);
  pushed().pop_back();
  return Success;
}

Status cudaLaunchKernel(const void *Handle, Dim3 Grid, Dim3 Block,
                        void **Arguments, size_t Shared, void *Stream) {
  return launch(Handle, {Grid, Block, Shared, Stream}, Arguments, false);
}

Status cudaLaunchCooperativeKernel(const void *Handle, Dim3 Grid, Dim3 Block,
                                   void **Arguments, uint32_t Shared,
                                   void *Stream) {
  return launch(Handle, {Grid, Block, Shared, Stream}, Arguments, true);
}

Status cudaLaunchKernelExC(const Configuration *C, const void *Handle,
                           void **Arguments) {
  return C ? launch(Handle, *C, Arguments, false) : note(InvalidValue);
}

Status cudaFuncSetAttribute(const void *Handle, int Key, int Value) {
  enum { MaxDynamicShared = 8, Carveout, ClusterWidth = 11, ClusterDepth = 13 };
  Symbol *K = findKernel(Handle);
  if (!K)
    return note(InvalidDeviceFunction);
  if (Key == MaxDynamicShared)
    K->MaxDynamicShared = Value;
  else if (Key >= ClusterWidth && Key <= ClusterDepth && Value > 0)
    K->Cluster[Key - ClusterWidth] = Value;
  else if (Key != Carveout)
    unsupported("the function attribute " + Twine(Key));
  return Success;
}

Status cudaFuncGetAttributes(FunctionAttributes *Out, const void *Handle) {
  Symbol *K = findKernel(Handle);
  if (!K)
    return note(InvalidDeviceFunction);
  const subarch::Resources &R = K->Owner->resources(K->Name);
  const subarch::Arch &A = *K->Owner->code().Processor;
  int Threads = maxThreads(*K), Version = A.NV.Number;
  while (Threads > 0 && !resident(*K, Threads, 0))
    Threads -= A.WarpSize;
  *Out = {R.SharedBytes,
          0,
          0,
          Threads,
          int(R.Registers),
          Version,
          Version,
          0,
          int(maxDynamicShared(*K))};
  return Success;
}

Status cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks,
                                                     const void *Handle,
                                                     int Threads,
                                                     size_t Shared) {
  Symbol *K = findKernel(Handle);
  if (!K)
    return note(InvalidDeviceFunction);
  *Blocks = resident(*K, Threads, Shared);
  return Success;
}

ALSO_AS(__hipPopCallConfiguration, __cudaPopCallConfiguration);
ALSO_AS(__hipPushCallConfiguration, __cudaPushCallConfiguration);
ALSO_AS(cudaLaunchKernel_ptsz, cudaLaunchKernel);
ALSO_AS(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
        cudaOccupancyMaxActiveBlocksPerMultiprocessor);
ALSO_IN_HIP(FuncSetAttribute);
ALSO_IN_HIP(LaunchCooperativeKernel);
ALSO_IN_HIP(LaunchKernel);
ALSO_IN_HIP(LaunchKernelExC);
ALSO_IN_HIP(OccupancyMaxActiveBlocksPerMultiprocessor);
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)
