//===- Steps.h - From one command to those that clang can run ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Clang compiles CUDA and HIP for one vendor at a time, and other device code
// for one processor at a time. Each such part is a step.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_CLANG_STEPS_H
#define SUBARCH_LIB_BACKEND_CLANG_STEPS_H

#include "Command/Inputs.h"
#include "DriverContext.h"

namespace subarch {

struct Step {
  /// Arguments for clang, without the program name.
  std::vector<std::string> Words;
  /// Empty where the choice is left to clang.
  TargetList Targets;
  /// The output, if its name is not the one that the user gave.
  std::string RenamedOutput;
  /// Whether the input is device IR, whose functions name a processor too.
  bool Retarget = false;
  bool Freestanding = false;
  /// Whether the input is compiled as CUDA.
  bool IsCUDA = false;
  /// The header that CUDA and HIP inputs, and no others, get unasked.
  std::string ImplicitHeader;
};

/// Whether clang alone would do all that the command asks for.
bool isPlainCommand(const CommandLine &Line, llvm::ArrayRef<Input> Inputs);

llvm::Expected<std::vector<Step>> makeSteps(const DriverContext &Context,
                                            llvm::ArrayRef<Input> Inputs);

} // namespace subarch

#endif // SUBARCH_LIB_BACKEND_CLANG_STEPS_H
