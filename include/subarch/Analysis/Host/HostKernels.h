//===- HostKernels.h - Kernels as host IR sees them -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ANALYSIS_HOST_HOSTKERNELS_H
#define SUBARCH_ANALYSIS_HOST_HOSTKERNELS_H

#include "subarch/Arch/Arch.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include <optional>
#include <vector>

namespace subarch {

struct HostKernel {
  /// The kernel's symbol in device code.
  std::string DeviceName;
  /// What <<<>>> calls. A declaration if another file defines the kernel.
  llvm::Function *Stub = nullptr;
  /// What the runtime knows the kernel by: the stub, or in HIP a variable.
  llvm::GlobalObject *Handle = nullptr;
  /// The call that ties the handle to the symbol, if the module has one.
  llvm::CallBase *Registration = nullptr;
  /// Whose runtime that is.
  Vendor Maker = Vendor::NVIDIA;
  /// What the new offload driver has in place of that call.
  llvm::GlobalVariable *OffloadEntry = nullptr;

  /// Whether a linker, the dynamic one included, may give the handle to
  /// another file's definition.
  bool isShared() const {
    return Handle->isWeakForLinker() || !Handle->isDSOLocal();
  }
  /// The symbol of a kernel like this one, with \p Prefix on its identifier.
  std::string nameWithPrefix(llvm::StringRef Prefix) const;
};

std::vector<HostKernel> findHostKernels(llvm::Module &M);

/// Whether \p U is part of telling the runtime that a kernel exists.
bool isRegistration(const llvm::Use &U);

/// The functions of the CUDA and HIP runtimes that matter to a proof.
enum class RuntimeCall {
  Other,
  /// Pushes the configuration of a <<<>>> launch, which its stub pops.
  Push,
  Pop,
  /// Takes the kernel, grid, block, arguments and shared memory.
  Launch,
  /// Takes a configuration structure and the kernel.
  LaunchEx,
  /// Takes a kernel, and neither keeps nor changes it.
  Query,
  /// A query whose answer depends on the blocks that the kernel allows.
  Occupancy,
  /// Changes a setting that is tied to the kernel's handle.
  Setting,
  /// Stores a new, aligned pointer through its first argument, and keeps
  /// neither.
  Allocate,
};

RuntimeCall classifyRuntimeCall(llvm::StringRef Name);
RuntimeCall classifyRuntimeCall(const llvm::CallBase &Call);

} // namespace subarch

#endif // SUBARCH_ANALYSIS_HOST_HOSTKERNELS_H
