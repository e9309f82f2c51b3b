//===- Invocation.h - Parts Subarch's flags from nvcc's ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_WRAPPER_INVOCATION_H
#define SUBARCH_LIB_DRIVER_WRAPPER_INVOCATION_H

#include "Backend/NVCC/DryRun.h"
#include "subarch/Arch/Toolchain.h"

namespace subarch::nvcc {

struct Invocation {
  /// Also takes Subarch's flags out of nvcc's two variables.
  static llvm::Expected<Invocation> read(llvm::ArrayRef<const char *> Given);

  /// Takes the flag at \p Index and moves past it, if it is Subarch's.
  llvm::Expected<bool> takeOwn(llvm::ArrayRef<const char *> Given,
                               unsigned &Index);

  /// Finds the real nvcc, and turns Subarch's targets into its flags. Returns
  /// the whole command.
  llvm::Expected<Words> command() const;

  /// Subarch's own flags and clang's -Rpass.
  Words Own;
  /// The flags of Subarch's and clang's that name targets.
  Words OwnTargets;
  /// From --cuda-path.
  std::string Toolkit;
  /// All the rest, unread.
  Words ForNVCC;
  /// The variables that had flags of Subarch's, and are now in ForNVCC.
  std::vector<const char *> Emptied;
};

/// The targets that \p Flags name, which may be nvcc's, clang's or Subarch's.
llvm::Expected<TargetList>
resolveTargets(const Words &Flags, const Toolchain &Tools,
               llvm::function_ref<void(const llvm::Twine &)> Warn);
/// nvcc's flags for those.
Words targetFlags(const TargetList &Targets);

/// Set while a program named nvcc is asked what it is. Subarch then fails.
inline constexpr const char *ProbeVariable = "SUBARCH_NVCC_PROBE";

} // namespace subarch::nvcc

#endif // SUBARCH_LIB_DRIVER_WRAPPER_INVOCATION_H
