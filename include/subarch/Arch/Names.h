//===- Names.h - From GPU names to targets ----------------------*- C++ -*-===//

#ifndef SUBARCH_ARCH_NAMES_H
#define SUBARCH_ARCH_NAMES_H

#include "subarch/Arch/Target.h"

namespace subarch {

/// Reads a list of names. The error for an unknown one has the nearest match.
llvm::Expected<TargetList> parseTargets(llvm::StringRef Names);

/// Reads a name that must stand for exactly one target.
llvm::Expected<Target> parseTarget(llvm::StringRef Name);

} // namespace subarch

#endif // SUBARCH_ARCH_NAMES_H
