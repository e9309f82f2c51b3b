//===- RegisterCaps.h - The registers that bounds imply ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A bound on threads is also a cap on registers, and programs use it as one. A
// narrower bound is true, but would lift that cap.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_REGISTERCAPS_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_REGISTERCAPS_H

#include "subarch/Facts/LaunchFacts.h"
#include "llvm/IR/Function.h"

namespace subarch {

/// The waves per EU that an AMD kernel's flat work-group size leaves registers
/// for, or 0 if the source caps no registers. Clang gives every HIP kernel a
/// size of 1024 threads, which is a cap only if it is marked as declared.
uint32_t wavesForBound(const llvm::Function &Kernel, const Arch &A);

/// Whether an AMD kernel's LDS leaves room for \p Waves per EU, in blocks of
/// \p Threads. If not, the back end ignores a request for them, and its cap.
bool fitsWaves(const llvm::Function &Kernel, uint32_t Threads, uint32_t Waves);

/// Turns the front end's annotations into attributes, which take no address.
void adoptSourceMarks(llvm::Module &M);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_REGISTERCAPS_H
