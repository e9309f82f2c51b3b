//===- Detect.h - This machine's GPUs and toolkits --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ARCH_DETECT_H
#define SUBARCH_ARCH_DETECT_H

#include "subarch/Arch/Toolchain.h"

namespace subarch {

/// One target for each GPU, from LLVM's nvptx-arch and amdgpu-arch. They run
/// as other processes, since a faulty GPU driver can hang its caller.
llvm::Expected<std::vector<Target>>
detectGPUs(std::optional<Vendor> Only = std::nullopt);

/// Says how to name a card instead.
extern const char *const NoGPUMessage;

llvm::Expected<Toolkits> detectToolkits();

} // namespace subarch

#endif // SUBARCH_ARCH_DETECT_H
