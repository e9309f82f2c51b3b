//===- Constants.h - The reads that may become constants --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_PTX_CONSTANTS_H
#define SUBARCH_LIB_PTX_CONSTANTS_H

#include "subarch/PTX/Module.h"
#include "llvm/ADT/MapVector.h"

namespace subarch::ptx {

/// The value of the register that each instruction sets.
using Constants = llvm::MapVector<const Instruction *, uint64_t>;

/// The reads of sizes, indices and arguments that \p Facts fix, without those
/// that could make ptxas change a result.
Constants findConstants(const Module &M, const Function &Kernel,
                        const LaunchFacts &Facts);

/// The width of one of nvcc's own registers, or 0.
unsigned widthByName(llvm::StringRef Register);

} // namespace subarch::ptx

#endif // SUBARCH_LIB_PTX_CONSTANTS_H
