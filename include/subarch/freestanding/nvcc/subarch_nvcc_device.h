//===- subarch_nvcc_device.h - nvcc's built-ins for the device --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_NVCC_DEVICE_H
#define SUBARCH_NVCC_DEVICE_H

// The loads and stores with cache hints. Clang has the rest of that header.
#define __ldg __subarch_unused_ldg
#define __funnelshift_l __subarch_unused_funnelshift_l
#define __funnelshift_lc __subarch_unused_funnelshift_lc
#define __funnelshift_r __subarch_unused_funnelshift_r
#define __funnelshift_rc __subarch_unused_funnelshift_rc
#include <sm_32_intrinsics.hpp>
#undef __ldg
#undef __funnelshift_l
#undef __funnelshift_lc
#undef __funnelshift_r
#undef __funnelshift_rc

#endif // SUBARCH_NVCC_DEVICE_H
