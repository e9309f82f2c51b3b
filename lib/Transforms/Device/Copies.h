//===- Copies.h - Specialized copies of kernels -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_COPIES_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_COPIES_H

#include "KernelFacts.h"
#include "subarch/Facts/FactsFile.h"

namespace subarch {

/// Sets \p Facts to those of \p Copy together with the kernel's own, unless no
/// such copy is to be made.
Obstacle factsForCopy(const KernelFacts &Kernel, const KernelCopy &Copy,
                      LaunchFacts &Facts);

/// The host's proposals, without the arguments that the kernel is not to learn.
/// One that differs from a later, more general one only in what the kernel
/// never reads takes that one's facts and its place.
std::vector<KernelCopy> distinctCopies(const KernelFacts &Kernel,
                                       const KernelEntry &Entry);

/// The copy shares the original's variables, which belong to the module.
llvm::Function *copyKernel(llvm::Function &Kernel, llvm::StringRef Name,
                           llvm::ArrayRef<const llvm::MDNode *> Annotations,
                           bool IsRelocatable);

/// The stock pipeline would do the same to a copy as to its original. So the
/// copy waits for its end with an empty body, and only its own attributes.
void emptyCopy(llvm::Function &Copy, const llvm::Function &Original);
bool isEmptyCopy(const llvm::Function &F);
/// Gives an empty copy the code that its original has by now. Returns whether
/// \p F was one.
bool fillCopy(llvm::Function &F);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_COPIES_H
