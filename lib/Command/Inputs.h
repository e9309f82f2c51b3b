//===- Inputs.h - What kind of code each input holds ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_COMMAND_INPUTS_H
#define SUBARCH_LIB_COMMAND_INPUTS_H

#include "ClangFlags.h"

namespace subarch {

enum class InputKind {
  Host,
  /// CUDA or HIP.
  Offload,
  OpenMP,
  /// Source for the device alone, such as OpenCL.
  DeviceSource,
  DeviceIR,
};

struct Input {
  const ClangArg *Arg;
  InputKind Kind;
  /// The targets of the command, or else the one that an IR file names.
  TargetList Targets;

  bool isDeviceOnly() const {
    return Kind == InputKind::DeviceSource || Kind == InputKind::DeviceIR;
  }
};

llvm::Expected<std::vector<Input>> classifyInputs(const CommandLine &Line);

/// What an IR file was compiled from, and for.
struct IROrigin {
  /// The target of the first function that names one.
  std::optional<Target> For;
  std::string Source;
};

llvm::Expected<IROrigin> readIROrigin(llvm::StringRef Path);

} // namespace subarch

#endif // SUBARCH_LIB_COMMAND_INPUTS_H
