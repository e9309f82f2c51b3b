//===- Foreign.h - Hooks for another compiler's code ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Host code that LLVM does not compile gets the same guards and the same
// recording as clang's. They are added to a module that stands for that code,
// and reach it as assembly.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TRANSFORMS_HOST_FOREIGN_H
#define SUBARCH_TRANSFORMS_HOST_FOREIGN_H

#include "subarch/Analysis/Host/Stub.h"
#include "subarch/Model/Plan.h"

namespace subarch {

struct ForeignKernel {
  /// In device code. An exported kernel has the same symbol on the host.
  std::string Symbol;
  /// What a profile calls it.
  std::string ProfileName;
  /// Of the function that is its handle.
  llvm::GlobalValue::LinkageTypes Linkage = llvm::GlobalValue::InternalLinkage;
  bool IsHidden = false;
  /// Whether the dynamic linker may give the handle to another library.
  bool IsPreemptible = false;
  /// Only the parameters' count and the values matter.
  StubBody Stub;
};

struct ForeignSource {
  std::string Path, Triple;
  std::vector<ForeignKernel> Kernels;
  bool Records = false;
  /// Null for no guards.
  const Plan *Guards = nullptr;
};

/// The code must call `void NAME(void **Image, const void *Handle)` once it has
/// registered the kernel of that index.
std::string foreignStartName(size_t Index);

/// The runtime's functions. The code must call each by the name that
/// foreignCallName() gives.
std::vector<std::string> foreignCalls();
inline std::string foreignCallName(llvm::StringRef Function) {
  return "__subarch_" + Function.str();
}

/// Those functions, as local symbols of the file that includes this text.
llvm::Expected<std::string> hooksInAssembly(const ForeignSource &Source);

} // namespace subarch

#endif // SUBARCH_TRANSFORMS_HOST_FOREIGN_H
