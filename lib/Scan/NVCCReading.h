//===- NVCCReading.h - An nvcc command, for clang ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SCAN_NVCCREADING_H
#define SUBARCH_LIB_SCAN_NVCCREADING_H

#include "Backend/Clang/DriverContext.h"
#include "NVCCArguments.h"

namespace subarch::nvcc {

/// What clang needs to read the host's code of a command.
struct Reading {
  static llvm::Expected<Reading> of(const Arguments &Args,
                                    const Installation &Tree);

  /// The toolkit's folder.
  std::string Toolkit;
  /// The program that -ccbin or NVCC_CCBIN names.
  std::string HostCompiler;
  TargetList Targets;
  Words UnknownTargets;
  bool UsesLTO = false, IsRelocatable = false;
  /// All but the targets, the phase and the files.
  Words Flags;
};

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_SCAN_NVCCREADING_H
