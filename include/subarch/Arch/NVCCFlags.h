//===- NVCCFlags.h - -arch, -code and -gencode ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ARCH_NVCCFLAGS_H
#define SUBARCH_ARCH_NVCCFLAGS_H

#include "subarch/Arch/Toolchain.h"

namespace subarch {

/// Gathers nvcc's flags, which mean something only together.
class NVCCFlags {
public:
  /// Whether \p Name, without a value, is one of them.
  static bool isFlag(llvm::StringRef Name);

  void add(llvm::StringRef Name, llvm::StringRef Value);
  bool empty() const { return Archs.empty() && Codes.empty() && Pairs.empty(); }

  /// What nvcc would embed, or its error. \p Warn hears of an overridden -arch.
  llvm::Expected<TargetList>
  resolve(const Toolchain &Tools,
          llvm::function_ref<void(const llvm::Twine &)> Warn) const;

private:
  std::vector<std::string> Archs, Codes, Pairs;
};

} // namespace subarch

#endif // SUBARCH_ARCH_NVCCFLAGS_H
