//===- Registration.h - Tells the runtime of a kernel -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_HOST_REGISTRATION_H
#define SUBARCH_LIB_TRANSFORMS_HOST_REGISTRATION_H

#include "subarch/Analysis/Host/HostKernels.h"

namespace subarch {

inline bool isRegistered(const HostKernel &K) {
  return K.Registration || K.OffloadEntry;
}

/// Repeats the registration of \p K for the device symbol \p Name, and returns
/// the new handle.
llvm::Constant *registerCopy(const HostKernel &K, llvm::StringRef Name);

/// Ties the handle of \p K to the device symbol \p Name instead.
void registerAs(const HostKernel &K, llvm::StringRef Name);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_HOST_REGISTRATION_H
