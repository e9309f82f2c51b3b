//===- Occupancy.cpp - How many blocks fit at once ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Arch/Occupancy.h"
#include "llvm/Support/MathExtras.h"
#include <algorithm>
#include <climits>

using namespace llvm;
using namespace subarch;

static constexpr uint64_t NoLimit = UINT_MAX;

static uint64_t blocksByRegisters(const Arch &A, uint64_t Warps,
                                  uint64_t Registers) {
  if (!Registers)
    return NoLimit;
  uint64_t PerWarp = alignTo(Registers * A.WarpSize, A.NV.RegisterUnit);
  // A block must fit as if it filled every partition. sm_60 has fewer of them
  // than its family, but accepts only what the rest accept.
  unsigned Parts = A.NV.Partitions;
  for (const Arch &Relative : allArchs())
    if (Relative.Family == A.Family)
      Parts = std::max(Parts, Relative.NV.Partitions);
  if (Registers > A.NV.RegistersPerThread ||
      PerWarp * alignTo(Warps, Parts) > A.NV.RegistersPerBlock)
    return 0;
  return A.NV.RegistersPerSM / A.NV.Partitions / PerWarp * A.NV.Partitions /
         Warps;
}

static uint64_t blocksByShared(const Arch &A, uint64_t Shared) {
  uint64_t Allocated =
      alignTo(Shared + A.NV.SharedReserved, std::max(A.NV.SharedUnit, 1U));
  if (Shared > A.SharedPerBlockOptIn)
    return 0;
  return Allocated ? A.SharedPerSM / Allocated : NoLimit;
}

static uint64_t wavesByRegisters(const Arch &A, uint64_t Registers) {
  const Arch::RegisterFile &File =
      A.WarpSize == 32 ? A.AMD.Wave32 : A.AMD.Wave64;
  if (Registers > A.AMD.RegistersPerThread)
    return 0;
  uint64_t Waves =
      Registers ? File.Total / alignTo(Registers, File.Granule) : NoLimit;
  return A.AMD.WaveCap ? std::min<uint64_t>(Waves, A.AMD.WaveCap) : Waves;
}

static uint64_t blocksByVGPRs(const Arch &A, uint64_t Warps,
                              uint64_t Registers) {
  return wavesByRegisters(A, Registers) * A.AMD.EUs / Warps;
}

Occupancy subarch::computeOccupancy(const Arch &A,
                                    const KernelResources &Kernel) {
  if (!A.hasAllLimits())
    return {};
  uint64_t Warps = divideCeil(std::max(Kernel.Threads, 1U), A.WarpSize);
  uint64_t ByThreads = Kernel.Threads > A.MaxThreadsPerBlock
                           ? 0
                           : A.MaxThreadsPerSM / A.WarpSize / Warps;
  // A work-group of one wave needs no barrier.
  uint64_t ByBlocks = byVendor(A.Maker, A.MaxBlocksPerSM,
                               Warps == 1 ? A.MaxBlocksPerSM : A.AMD.Barriers);
  uint64_t ByShared = blocksByShared(A, Kernel.Shared);
  uint64_t ByRegisters = byVendor(A.Maker, blocksByRegisters,
                                  blocksByVGPRs)(A, Warps, Kernel.Registers);

  uint64_t ByBarriers = A.NV.Barriers && Kernel.Barriers
                            ? A.NV.Barriers / Kernel.Barriers
                            : NoLimit;

  Occupancy Result;
  Result.BlocksPerSM =
      std::min({ByThreads, ByBlocks, ByRegisters, ByShared, ByBarriers});
  Result.WarpsPerSM = Result.BlocksPerSM * Warps;
  for (auto [Blocks, Name] : {std::pair{ByThreads, "threads"},
                              {ByBlocks, "blocks"},
                              {ByRegisters, "registers"},
                              {ByShared, "shared memory"},
                              {ByBarriers, "barriers"}})
    if (Blocks == Result.BlocksPerSM)
      Result.LimitedBy.push_back(Name);
  if (A.traits().HasWavesPerEU)
    Result.WavesPerEU = std::min<uint64_t>(
        wavesByRegisters(A, Kernel.Registers),
        divideCeil(std::min({ByThreads, ByBlocks, ByShared}) * Warps,
                   A.AMD.EUs));
  return Result;
}

static Arch asBuilt(const Arch &A, const Resources &R) {
  Arch AsBuilt = A;
  if (R.WarpSize) {
    AsBuilt.MaxThreadsPerSM = A.MaxThreadsPerSM / A.WarpSize * R.WarpSize;
    AsBuilt.WarpSize = R.WarpSize;
  }
  // Until RDNA, which has waves of 32, an EU's waves share its SGPRs.
  if (R.ScalarRegisters && !A.supportsWarpSize(32)) {
    bool IsOld = A.Name.starts_with("gfx6") || A.Name.starts_with("gfx7");
    unsigned Waves =
        (IsOld ? 512 : 800) / alignTo(R.ScalarRegisters, IsOld ? 8 : 16);
    AsBuilt.AMD.WaveCap =
        std::min(Waves, A.AMD.WaveCap ? A.AMD.WaveCap : Waves);
  }
  return AsBuilt;
}

unsigned subarch::residentBlocks(const Arch &A, const Resources &R,
                                 unsigned Threads, unsigned DynamicShared) {
  return computeOccupancy(
             asBuilt(A, R),
             {Threads, R.Registers, R.SharedBytes + DynamicShared, R.Barriers})
      .BlocksPerSM;
}

unsigned subarch::occupancyPercent(const Arch &A, const Resources &R,
                                   unsigned Threads, unsigned DynamicShared) {
  if (!A.hasAllLimits())
    return 0;
  Arch AsBuilt = asBuilt(A, R);
  return divideNearest(100 * residentBlocks(A, R, Threads, DynamicShared) *
                           alignTo(Threads, AsBuilt.WarpSize),
                       AsBuilt.MaxThreadsPerSM);
}

bool subarch::registersForbid(const Arch &A, const Resources &R,
                              unsigned Threads) {
  return A.hasAllLimits() &&
         !computeOccupancy(A, {Threads, R.Registers}).BlocksPerSM;
}
