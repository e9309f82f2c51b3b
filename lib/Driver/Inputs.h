//===- Inputs.h - What kind of code each input holds ------------*- C++ -*-===//

#ifndef SUBARCH_LIB_DRIVER_INPUTS_H
#define SUBARCH_LIB_DRIVER_INPUTS_H

#include "Modes.h"

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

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

/// The module in a file; of bitcode, without the functions' bodies.
llvm::Expected<std::unique_ptr<llvm::Module>>
readIRHeader(llvm::StringRef Path, llvm::LLVMContext &Context);

/// The target of the first function that names one.
std::optional<Target> targetOf(const llvm::Module &M);

} // namespace subarch

#endif // SUBARCH_LIB_DRIVER_INPUTS_H
