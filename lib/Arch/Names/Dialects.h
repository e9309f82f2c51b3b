//===- Dialects.h - What a variable or a flag implies -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_ARCH_NAMES_DIALECTS_H
#define SUBARCH_LIB_ARCH_NAMES_DIALECTS_H

#include "subarch/Arch/Vendor.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>

namespace subarch {

/// How one tool reads the names after its variable or flag.
struct Dialect {
  enum Habit : unsigned {
    /// A bare number is code alone; otherwise it is code and PTX.
    NumberIsCode = 1 << 0,
    /// A family also gets PTX for its newest member.
    FamilyHasPTX = 1 << 1,
    /// Each name asks for PTX alone.
    OnlyPTX = 1 << 2,
    /// Each name is one of Kokkos's.
    Kokkos = 1 << 3,
    /// A space separates names, and does not end the list.
    TakesSpaces = 1 << 4,
  };

  llvm::StringRef Key;
  std::optional<Vendor> Maker;
  unsigned Habits = 0;

  bool has(Habit H) const { return Habits & H; }
  bool allows(Vendor V) const { return Maker.value_or(V) == V; }
};

llvm::ArrayRef<Dialect> allDialects();

/// \p Key may be in any case, and in CMake's form -DKEY:TYPE.
const Dialect *findDialect(llvm::StringRef Key);

} // namespace subarch

#endif // SUBARCH_LIB_ARCH_NAMES_DIALECTS_H
