//===- RegisterFlags.h - ptxas's own limits on registers --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// ptxas ignores these flags for a kernel that has a bound. So a device job is
// told of them, and repeats them in each kernel to which it gives one.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_JOBS_REGISTERFLAGS_H
#define SUBARCH_LIB_DRIVER_JOBS_REGISTERFLAGS_H

#include "Driver/Options/CommandLine.h"
#include "subarch/Exchange/Exchange.h"
#include "clang/Driver/Compilation.h"

namespace subarch {

/// Reads the flags of the ptxas that will assemble what \p Compiler writes.
void readRegisterFlags(clang::driver::Compilation &C,
                       const clang::driver::Command &Compiler,
                       const CommandLine &Line, Request &Flags);
/// Reads those that \p Line passes to any ptxas.
void readRegisterFlags(const CommandLine &Line, Request &Flags);

} // namespace subarch

#endif // SUBARCH_LIB_DRIVER_JOBS_REGISTERFLAGS_H
