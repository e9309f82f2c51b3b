//===- Arch.cpp - The table of GPU architectures --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Arch/Arch.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include <vector>

using namespace llvm;
using namespace subarch;

static constexpr unsigned KiB = 1024;

static Arch nvidiaCommon() {
  Arch A;
#define NVIDIA_COMMON(Threads, X, Y, Z, GridYZ, Warp, SharedKiB)               \
  A.MaxThreadsPerBlock = Threads;                                              \
  A.MaxBlock = {X, Y, Z};                                                      \
  A.MaxGrid = {0, GridYZ, GridYZ};                                             \
  A.WarpSize = Warp;                                                           \
  A.SharedPerBlock = SharedKiB * KiB;
#include "subarch/Arch/NVIDIA.def"
  return A;
}

static Arch amdCommon() {
  Arch A;
  A.Maker = Vendor::AMD;
#define AMD_COMMON(Threads, WorkItems, Count, BarrierCount, VGPRs)             \
  A.MaxThreadsPerBlock = Threads;                                              \
  A.MaxBlock.fill(Threads);                                                    \
  A.MaxGrid.fill(WorkItems);                                                   \
  A.MaxWorkItems = WorkItems;                                                  \
  A.AMD.Barriers = BarrierCount;                                               \
  A.AMD.RegistersPerThread = VGPRs;                                            \
  A.AMD.EUs = Count;
#include "subarch/Arch/AMD.def"
  return A;
}

static void addVariants(std::vector<Arch> &Rows) {
  static constexpr struct {
    StringLiteral Name, Suffix;
    unsigned Number, FirstCUDA, PTX, LLVM;
  } Variants[] = {
#define NVIDIA_VARIANT(Number, Suffix, ...)                                    \
  {"sm_" #Number #Suffix, #Suffix, Number, __VA_ARGS__},
#include "subarch/Arch/NVIDIA.def"
  };
  for (const auto &Variant : Variants) {
    Arch A = Rows.back();
    if (A.NV.Number != Variant.Number)
      continue;
    A.Name = Variant.Name;
    A.FirstLLVM = Variant.LLVM;
    A.NV.Suffix = Variant.Suffix.front();
    A.NV.FirstCUDA = Variant.FirstCUDA;
    A.NV.MinPTX = Variant.PTX;
    Rows.push_back(A);
  }
}

static void addNVIDIA(std::vector<Arch> &Rows) {
  static constexpr struct {
    StringLiteral Name, Family;
    unsigned Number, Tegra, GridX, Blocks, Threads, Regs, BlockRegs, ThreadRegs,
        SharedKiB, OptInKiB, ReservedKiB, Cluster, FirstCUDA, LastCUDA, PTX,
        LLVM, RegUnit, Parts, SharedUnit, Barriers;
  } Table[] = {
#define NVIDIA_ARCH(Number, Family, ...)                                       \
  {"sm_" #Number, #Family, Number, __VA_ARGS__},
#include "subarch/Arch/NVIDIA.def"
  };
  for (const auto &R : Table) {
    Arch A = nvidiaCommon();
    A.Name = R.Name;
    A.Family = R.Family;
    A.FirstLLVM = R.LLVM;
    A.MaxGrid[0] = R.GridX;
    A.MaxThreadsPerSM = R.Threads;
    A.MaxBlocksPerSM = R.Blocks;
    A.SharedPerSM = R.SharedKiB * KiB;
    A.SharedPerBlockOptIn = R.OptInKiB * KiB;
    A.MaxPortableCluster = R.Cluster;
    A.NV.Number = R.Number;
    A.NV.IsDiscrete = R.Tegra == 0;
    A.NV.IsTegra = R.Tegra == 1;
    A.NV.RegisterUnit = R.RegUnit;
    A.NV.Partitions = R.Parts;
    A.NV.SharedUnit = R.SharedUnit;
    A.NV.Barriers = R.Barriers;
    A.NV.RegistersPerSM = R.Regs;
    A.NV.RegistersPerBlock = R.BlockRegs;
    A.NV.RegistersPerThread = R.ThreadRegs;
    A.NV.SharedReserved = R.ReservedKiB * KiB;
    A.NV.FirstCUDA = R.FirstCUDA;
    A.NV.LastCUDA = R.LastCUDA;
    A.NV.MinPTX = R.PTX;
    Rows.push_back(A);
    addVariants(Rows);
  }
}

static void addAMD(std::vector<Arch> &Rows) {
  static constexpr struct {
    StringLiteral Name, Family, Generic;
    unsigned XNACK, SRAMECC, Waves, VGPRs32, Granule32, VGPRs64, Granule64,
        LDSKiB, LLVM, APU, WaveCap, Mach;
  } Table[] = {
#define AMD_ARCH(...) {__VA_ARGS__},
#include "subarch/Arch/AMD.def"
  };
  for (const auto &R : Table) {
    Arch A = amdCommon();
    A.Name = R.Name;
    A.Family = R.Family;
    A.FirstLLVM = R.LLVM;
    A.WarpSize = R.VGPRs32 ? 32 : 64;
    A.MaxBlocksPerSM = R.Waves * A.AMD.EUs;
    A.MaxThreadsPerSM = A.MaxBlocksPerSM * A.WarpSize;
    A.SharedPerBlock = A.SharedPerBlockOptIn = R.LDSKiB * KiB;
    // A work-group processor pairs two compute units, each with its own LDS.
    unsigned Units = R.VGPRs32 && R.VGPRs64 ? 2 : 1;
    A.SharedPerSM = R.Waves ? A.SharedPerBlock * Units : 0;
    A.AMD.Barriers *= Units;
    A.AMD.IsAPU = R.APU;
    A.AMD.WaveCap = R.WaveCap;
    A.AMD.Mach = R.Mach;
    // Only wave32 on RDNA has more registers than one wave can name.
    A.AMD.RegistersPerThread =
        Units == 2 ? A.AMD.RegistersPerThread : std::max(R.VGPRs32, R.VGPRs64);
    A.AMD.CoveredBy = R.Generic;
    A.AMD.HasXNACK = R.XNACK;
    A.AMD.HasSRAMECC = R.SRAMECC;
    A.AMD.MaxWavesPerEU = R.Waves;
    A.AMD.Wave32 = {R.VGPRs32, R.Granule32};
    A.AMD.Wave64 = {R.VGPRs64, R.Granule64};
    Rows.push_back(A);
  }
}

bool Arch::supportsWarpSize(unsigned Size) const {
  return Size == WarpSize || (Size == 64 && AMD.Wave64.Total);
}

ArrayRef<Arch> subarch::allArchs() {
  static const std::vector<Arch> Table = [] {
    std::vector<Arch> Rows;
    addNVIDIA(Rows);
    addAMD(Rows);
    return Rows;
  }();
  return Table;
}

ArrayRef<ArchAlias> subarch::allAliases() {
  static const ArchAlias Aliases[] = {
#define AMD_ALIAS(Alias, Name) {Alias, Name},
#include "subarch/Arch/AMD.def"
  };
  return Aliases;
}

const Arch *subarch::findArch(StringRef Name) {
  static const StringMap<const Arch *> Index = [] {
    StringMap<const Arch *> Map;
    for (const Arch &A : allArchs())
      Map[A.Name] = &A;
    for (const ArchAlias &A : allAliases())
      Map.try_emplace(A.Alias, Map.lookup(A.Name));
    return Map;
  }();
  return Index.lookup(Name);
}

const Arch *subarch::otherName(const Arch &A) {
  unsigned Number = 0;
#define NVIDIA_RENAMED(Old, New)                                               \
  if (A.NV.Number == Old || A.NV.Number == New)                                \
    Number = Old + New - A.NV.Number;
#include "subarch/Arch/NVIDIA.def"
  if (!Number)
    return nullptr;
  return findArch("sm_" + std::to_string(Number) +
                  std::string(A.NV.Suffix != 0, A.NV.Suffix));
}

static Arch widest(Arch Any, StringRef Name) {
  Any.Name = Name;
  for (const Arch &A : allArchs()) {
    if (A.Maker != Any.Maker)
      continue;
    Any.MaxGrid[0] = std::max(Any.MaxGrid[0], A.MaxGrid[0]);
    for (unsigned Arch::*Limit :
         {&Arch::MaxThreadsPerSM, &Arch::MaxBlocksPerSM, &Arch::SharedPerBlock,
          &Arch::SharedPerBlockOptIn, &Arch::MaxPortableCluster})
      Any.*Limit = std::max(Any.*Limit, A.*Limit);
    Any.AMD.MaxWavesPerEU =
        std::max(Any.AMD.MaxWavesPerEU, A.AMD.MaxWavesPerEU);
  }
  return Any;
}

const Arch &subarch::anyArch(Vendor V) {
  static const Arch NVIDIA = widest(nvidiaCommon(), "any NVIDIA GPU");
  static const Arch AMD = widest(amdCommon(), "any AMD GPU");
  return *byVendor(V, &NVIDIA, &AMD);
}

std::string subarch::formatVersion(unsigned TimesTen) {
  return std::to_string(TimesTen / 10) + "." + std::to_string(TimesTen % 10);
}
