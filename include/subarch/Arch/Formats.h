//===- Formats.h - Targets as each build tool spells them -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ARCH_FORMATS_H
#define SUBARCH_ARCH_FORMATS_H

#include "subarch/Arch/Target.h"

namespace subarch {

/// The names of the formats, such as "cmake".
std::vector<llvm::StringRef> toolFormats();

/// Fails where the format cannot say what \p Targets asks for. Kokkos and Spack
/// always add PTX to code, which is no failure.
llvm::Expected<std::string> formatTargets(const TargetList &Targets,
                                          llvm::StringRef Format);

} // namespace subarch

#endif // SUBARCH_ARCH_FORMATS_H
