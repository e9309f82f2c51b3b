//===- CMakeQuirks.h - What CMake takes for granted -------------*- C++ -*-===//

#ifndef SUBARCH_LIB_DRIVER_CMAKEQUIRKS_H
#define SUBARCH_LIB_DRIVER_CMAKEQUIRKS_H

#include "CommandLine.h"

namespace subarch {

/// Changes those of CMake's commands that would fail, or link no device code,
/// with a newer clang or toolkit than CMake knows.
void adaptToCMake(CommandLine &Line);

} // namespace subarch

#endif // SUBARCH_LIB_DRIVER_CMAKEQUIRKS_H
