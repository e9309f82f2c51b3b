//===- SingleWordNames.h - Names that are one word --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// These are names such as sm_90, 8.6+PTX, gfx90a:xnack+, AMPERE80, hopper and
// all-major. Lists, flags and products, which have several words, are parsed in
// Names.cpp.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_ARCH_NAMES_SINGLEWORDNAMES_H
#define SUBARCH_LIB_ARCH_NAMES_SINGLEWORDNAMES_H

#include "Dialects.h"
#include "subarch/Arch/Toolchain.h"

namespace subarch {

/// A row's name or alias, with target ID features.
llvm::Expected<Target> parseTargetID(llvm::StringRef ID);

/// Returns nothing for a word that has none of the forms, and so may be part
/// of a product's name.
llvm::Expected<std::optional<TargetList>>
parseWord(llvm::StringRef Word, const Dialect &Home, const Toolchain &Tools);

/// The error for a name that is no GPU, with the nearest one.
llvm::Error unknownName(llvm::StringRef Name, llvm::StringRef AsArch = "");

/// "AMPERE80" or "AMD_GFX90A", or "" if Kokkos has no name for \p T.
std::string kokkosName(const Target &T);

} // namespace subarch

#endif // SUBARCH_LIB_ARCH_NAMES_SINGLEWORDNAMES_H
