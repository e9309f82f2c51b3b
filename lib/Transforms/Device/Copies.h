//===- Copies.h - Specialized copies of kernels -----------------*- C++ -*-===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_COPIES_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_COPIES_H

#include "KernelFacts.h"
#include "subarch/Analysis/Device/LaunchReads.h"
#include "subarch/Facts/FactsFile.h"

namespace subarch {

/// The facts of \p Copy together with the kernel's own, or else why no such
/// copy is to be made.
llvm::Expected<LaunchFacts> factsForCopy(const KernelFacts &Kernel,
                                         const KernelEntry &Entry,
                                         const KernelCopy &Copy);

/// The copy shares the original's variables, which belong to the module.
llvm::Function *copyKernel(llvm::Function &Kernel, llvm::StringRef Name,
                           llvm::ArrayRef<const llvm::MDNode *> Annotations);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_COPIES_H
