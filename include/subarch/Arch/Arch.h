//===- Arch.h - The table of GPU architectures ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ARCH_ARCH_H
#define SUBARCH_ARCH_ARCH_H

#include "subarch/Arch/Vendor.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <array>
#include <cstdint>
#include <string>

namespace subarch {

using Dim3 = std::array<uint32_t, 3>;

/// One row of NVIDIA.def or AMD.def, which describe the columns. "SM" stands
/// for AMD's compute unit too, and "shared memory" for its LDS.
struct Arch {
  llvm::StringRef Name;
  Vendor Maker = Vendor::NVIDIA;
  llvm::StringRef Family;
  unsigned FirstLLVM = 0;

  uint32_t MaxThreadsPerBlock = 0;
  Dim3 MaxBlock = {};
  /// In blocks.
  Dim3 MaxGrid = {};
  /// A limit on block times grid along each axis, or 0 if there is none.
  uint32_t MaxWorkItems = 0;
  /// The default, on a processor with two sizes.
  unsigned WarpSize = 0;
  unsigned MaxThreadsPerSM = 0;
  unsigned MaxBlocksPerSM = 0;
  unsigned SharedPerSM = 0;
  unsigned SharedPerBlock = 0;
  unsigned SharedPerBlockOptIn = 0;
  unsigned MaxPortableCluster = 0;

  struct NVIDIAColumns {
    /// 86 for sm_86.
    unsigned Number = 0;
    /// 'a', 'f' or 0.
    char Suffix = 0;
    /// Neither, where no product is known.
    bool IsDiscrete = false;
    bool IsTegra = false;
    unsigned RegistersPerSM = 0;
    unsigned RegistersPerBlock = 0;
    unsigned RegistersPerThread = 0;
    unsigned RegisterUnit = 0;
    unsigned Partitions = 0;
    unsigned SharedReserved = 0;
    unsigned SharedUnit = 0;
    /// Versions times ten. LastCUDA is 0 for a current architecture.
    unsigned FirstCUDA = 0;
    unsigned LastCUDA = 0;
    unsigned MinPTX = 0;
    unsigned Barriers = 0;
  } NV;

  struct RegisterFile {
    unsigned Total = 0;
    unsigned Granule = 0;
  };
  struct AMDColumns {
    llvm::StringRef CoveredBy;
    bool HasXNACK = false;
    bool HasSRAMECC = false;
    unsigned MaxWavesPerEU = 0;
    bool IsAPU = false;
    unsigned WaveCap = 0;
    unsigned EUs = 0;
    unsigned Barriers = 0;
    unsigned RegistersPerThread = 0;
    RegisterFile Wave32;
    RegisterFile Wave64;
    unsigned Mach = 0;
  } AMD;

  VendorTraits traits() const { return traitsOf(Maker); }
  bool isNVIDIA() const { return Maker == Vendor::NVIDIA; }
  bool isGeneric() const { return Name.ends_with("-generic"); }
  /// If not, each limit that is 0 is unknown.
  bool hasAllLimits() const { return MaxBlocksPerSM; }
  bool supportsWarpSize(unsigned Size) const;
};

struct ArchAlias {
  llvm::StringRef Alias;
  llvm::StringRef Name;
};

/// Every row, NVIDIA's first, with each variant after its architecture.
llvm::ArrayRef<Arch> allArchs();
llvm::ArrayRef<ArchAlias> allAliases();

/// Finds a row by its exact name or alias.
const Arch *findArch(llvm::StringRef Name);

/// The row under which other CUDA releases know \p A, or null.
const Arch *otherName(const Arch &A);

/// The widest launch limits of any of a vendor's rows, for IR that names no
/// processor. WarpSize is 0 where the rows disagree.
const Arch &anyArch(Vendor V);

inline llvm::StringRef vendorName(Vendor V) { return traitsOf(V).Name; }
inline llvm::StringRef vendorTriple(Vendor V) { return traitsOf(V).Triple; }

/// "12.9" for 129.
std::string formatVersion(unsigned TimesTen);

} // namespace subarch

#endif // SUBARCH_ARCH_ARCH_H
