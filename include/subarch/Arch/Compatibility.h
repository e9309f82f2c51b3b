//===- Compatibility.h - Which image runs on a GPU --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ARCH_COMPATIBILITY_H
#define SUBARCH_ARCH_COMPATIBILITY_H

#include "subarch/Arch/Target.h"

namespace subarch {

/// Whether PTX for \p Source compiles for \p GPU.
bool compilesFor(const Arch &Source, const Arch &GPU);

struct Match {
  /// From worst to best.
  enum Kind { None, JIT, Native } Verdict = None;
  /// The image that the runtime would pick.
  std::optional<Target> Image;
  std::string Reason;
};

/// Applies the rules of the vendor's runtime to the images of one fat binary.
Match matchImages(const Target &Device, const TargetList &Images);

} // namespace subarch

#endif // SUBARCH_ARCH_COMPATIBILITY_H
