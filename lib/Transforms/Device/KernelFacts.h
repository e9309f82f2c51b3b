//===- KernelFacts.h - What is said of a kernel in IR -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_KERNELFACTS_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_KERNELFACTS_H

#include "subarch/Decide/StatedFacts.h"
#include "llvm/IR/Function.h"

namespace subarch {

class KernelFacts : public StatedFacts {
public:
  KernelFacts(llvm::Function &Kernel, const Arch &Processor,
              const LaunchFacts &InSource);

  /// The same facts, and \p Guarded, for a copy of the kernel.
  KernelFacts forCopy(llvm::Function &Copy, const LaunchFacts &Guarded) const;

  llvm::Function &Kernel;
  /// The function that has the code, while a copy has none.
  const llvm::Function *Original = &Kernel;
};

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_KERNELFACTS_H
