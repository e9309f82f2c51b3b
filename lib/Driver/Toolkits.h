//===- Toolkits.h - The CUDA and HIP installations in use -------*- C++ -*-===//

#ifndef SUBARCH_LIB_DRIVER_TOOLKITS_H
#define SUBARCH_LIB_DRIVER_TOOLKITS_H

#include "CommandLine.h"

namespace subarch {

struct DriverContext;

struct Toolkits {
  /// "" where there is none.
  std::string CUDA;
  std::string HIP;
  /// Times ten, or 0 if unknown.
  unsigned CUDAVersion = 0;

  bool has(Vendor V) const {
    return !(V == Vendor::NVIDIA ? CUDA : HIP).empty();
  }

  /// Asks clang's own search, so that the answer is the one that it will use.
  static Toolkits find(const DriverContext &Context);
};

} // namespace subarch

#endif // SUBARCH_LIB_DRIVER_TOOLKITS_H
