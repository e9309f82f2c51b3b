//===- DeviceModule.h - Kernels and what they declare -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ANALYSIS_DEVICE_DEVICEMODULE_H
#define SUBARCH_ANALYSIS_DEVICE_DEVICEMODULE_H

#include "subarch/Facts/PTXDirectives.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace subarch {

/// The vendor whose GPUs the module is for, or nothing for any other module.
std::optional<Vendor> deviceVendor(const llvm::Module &M);

/// The row for the function's or the triple's processor, anyArch() if they name
/// none, and null if the table lacks it.
const Arch *archOf(const llvm::Function &F, Vendor V);

/// Fails if a function is for a processor that the table lacks, or if there are
/// kernels and no triple.
llvm::Error checkProcessors(const llvm::Module &M);

/// The function's warp size, or 0 if it is not settled yet.
unsigned warpSizeOf(const llvm::Function &F, const Arch &A);

/// An NVPTX directive, as an attribute and as keys in !nvvm.annotations.
struct NVPTXSpelling {
  llvm::StringRef Attribute;
  std::array<llvm::StringRef, 3> Keys;
};

/// How IR spells each of the PTXDirectives.
extern const std::array<NVPTXSpelling, PTXDirectives::Count> NVPTXSpellings;

/// The kernels of a device module, in any LLVM release's spelling.
class DeviceModule {
public:
  DeviceModule(llvm::Module &M, Vendor V);

  Vendor vendor() const { return Maker; }
  llvm::ArrayRef<llvm::Function *> kernels() const;
  bool isKernel(const llvm::Function &F) const;

  /// The nodes of !nvvm.annotations about \p F.
  llvm::SmallVector<const llvm::MDNode *, 2>
  annotations(const llvm::Function &F) const {
    return Annotations.lookup(&F);
  }

  /// What the vendor's attributes and metadata say, without the table's limits.
  llvm::Expected<LaunchFacts> declaredFacts(const llvm::Function &Kernel) const;
  llvm::Expected<PTXDirectives> directives(const llvm::Function &Kernel) const;

private:
  llvm::Error readNVPTX(const llvm::Function &Kernel, LaunchFacts &Facts) const;
  llvm::Error readAMDGPU(const llvm::Function &Kernel,
                         LaunchFacts &Facts) const;
  LaunchFacts readRanges(const llvm::Function &Kernel) const;
  uint32_t annotation(const llvm::Function &F, llvm::StringRef Key) const;

  Vendor Maker;
  llvm::Module *M;
  /// Listed at the first request.
  mutable std::optional<std::vector<llvm::Function *>> Kernels;
  llvm::DenseMap<const llvm::Function *,
                 llvm::SmallVector<const llvm::MDNode *, 2>>
      Annotations;
};

} // namespace subarch

#endif // SUBARCH_ANALYSIS_DEVICE_DEVICEMODULE_H
