//===- RegisterFlags.h - ptxas's own limits on registers --------*- C++ -*-===//
//
// ptxas ignores these flags for a kernel that has a bound. So a device job is
// told of them, and repeats them in each kernel to which it gives one.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_JOBS_REGISTERFLAGS_H
#define SUBARCH_LIB_DRIVER_JOBS_REGISTERFLAGS_H

#include "Driver/Options/CommandLine.h"
#include "clang/Driver/Compilation.h"

namespace subarch {

struct RegisterFlags {
  /// The value of --maxrregcount, or 0.
  uint32_t MaxRegisters = 0;
  /// Whether a flag limits registers in a way that no directive can repeat.
  bool IsUnknown = false;
};

/// Reads the flags of the ptxas that will assemble what \p Compiler writes.
RegisterFlags readRegisterFlags(clang::driver::Compilation &C,
                                const clang::driver::Command &Compiler,
                                const CommandLine &Line);

} // namespace subarch

#endif // SUBARCH_LIB_DRIVER_JOBS_REGISTERFLAGS_H
