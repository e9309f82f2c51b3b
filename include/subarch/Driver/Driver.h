//===- Driver.h - subarch-clang ---------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_DRIVER_DRIVER_H
#define SUBARCH_DRIVER_DRIVER_H

#include "llvm/ADT/ArrayRef.h"

namespace subarch {

/// Runs a whole command line, program name included, and returns the exit
/// status. A command with no GPU code replaces the process with clang.
int runDriver(llvm::ArrayRef<const char *> Argv);

/// The same for a command line in nvcc's style.
int runNVCCDriver(llvm::ArrayRef<const char *> Argv);

/// The same for hipcc's.
int runHIPCCDriver(llvm::ArrayRef<const char *> Argv);

/// Names a response file, by which subarch-hipcc passes its flags to the
/// driver.
inline constexpr const char *OwnFlagsVariable = "SUBARCH_HIPCC_FLAGS";

} // namespace subarch

#endif // SUBARCH_DRIVER_DRIVER_H
