//===- Vendor.h - What differs between vendors ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// No code takes "not NVIDIA" for AMD. It asks for one of these traits, calls
// byVendor, or has a switch with no default, so that the compiler lists the
// places that a third vendor must fill.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ARCH_VENDOR_H
#define SUBARCH_ARCH_VENDOR_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/ErrorHandling.h"

namespace subarch {

enum class Vendor { NVIDIA, AMD };

inline constexpr Vendor AllVendors[] = {Vendor::NVIDIA, Vendor::AMD};

struct VendorTraits {
  llvm::StringLiteral Name;
  llvm::StringLiteral Triple;
  /// The language and its toolkit, and clang's flag for that toolkit's place.
  llvm::StringLiteral Language;
  llvm::StringLiteral ToolkitFlag;
  /// Names the processor where the device is clang's only target.
  llvm::StringLiteral ProcessorFlag;
  /// How the names of its processors and intrinsics start.
  llvm::StringLiteral ProcessorPrefix;
  llvm::StringLiteral IntrinsicPrefix;
  llvm::StringLiteral SpackVariant;

  /// Code goes through PTX and the CUDA toolkit, and rows have the NV columns.
  bool HasPTX;
  /// Occupancy is counted in waves for each EU, and rows have the AMD columns.
  bool HasWavesPerEU;
  /// The last block of a grid may be cut short.
  bool HasPartialBlocks;
  /// More than the default of shared memory needs a setting on the handle.
  bool HasSharedOptIn;
  /// A label in inline assembly is known to the whole file.
  bool HasFileWideLabels;
  /// The back end unrolls nearly any loop over a private array, if it knows the
  /// trip count.
  bool UnrollsPrivateArrays;
  /// Memory is addressed by a base and a 32-bit offset at less cost.
  bool PrefersNarrowOffsets;
  /// Neighbouring accesses merge only if they are aligned.
  bool MergesOnlyAligned;
  /// A shift takes its amount modulo the width, and does not clamp it.
  bool WrapsShiftAmounts;
  /// A fence can be limited to one wave, and then needs no instruction.
  bool HasWaveFences;
  /// Machine code for several targets can be one bundle.
  bool BundlesDeviceOutput;
  /// The back end copies a structure in pieces of at most 8 bytes.
  bool SplitsWideCopies;
};

constexpr VendorTraits traitsOf(Vendor V) {
  switch (V) {
  case Vendor::NVIDIA:
    return {"NVIDIA",
            "nvptx64-nvidia-cuda",
            "CUDA",
            "--cuda-path",
            "-march=",
            "sm_",
            "llvm.nvvm.",
            "cuda_arch=",
            /*HasPTX=*/true,
            /*HasWavesPerEU=*/false,
            /*HasPartialBlocks=*/false,
            /*HasSharedOptIn=*/true,
            /*HasFileWideLabels=*/false,
            /*UnrollsPrivateArrays=*/false,
            /*PrefersNarrowOffsets=*/false,
            /*MergesOnlyAligned=*/true,
            /*WrapsShiftAmounts=*/false,
            /*HasWaveFences=*/false,
            /*BundlesDeviceOutput=*/false,
            /*SplitsWideCopies=*/true};
  case Vendor::AMD:
    return {"AMD",
            "amdgcn-amd-amdhsa",
            "HIP",
            "--rocm-path",
            "-mcpu=",
            "gfx",
            "llvm.amdgcn.",
            "amdgpu_target=",
            /*HasPTX=*/false,
            /*HasWavesPerEU=*/true,
            /*HasPartialBlocks=*/true,
            /*HasSharedOptIn=*/false,
            /*HasFileWideLabels=*/true,
            /*UnrollsPrivateArrays=*/true,
            /*PrefersNarrowOffsets=*/true,
            /*MergesOnlyAligned=*/false,
            /*WrapsShiftAmounts=*/true,
            /*HasWaveFences=*/true,
            /*BundlesDeviceOutput=*/true,
            /*SplitsWideCopies=*/false};
  }
  llvm_unreachable("unknown vendor");
}

/// Picks one argument for each vendor. A new vendor is a new parameter, so that
/// every caller must answer for it.
template <typename T> constexpr T byVendor(Vendor V, T ForNVIDIA, T ForAMD) {
  switch (V) {
  case Vendor::NVIDIA:
    return ForNVIDIA;
  case Vendor::AMD:
    return ForAMD;
  }
  llvm_unreachable("unknown vendor");
}

} // namespace subarch

#endif // SUBARCH_ARCH_VENDOR_H
