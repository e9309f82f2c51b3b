//===- WarpQueries.h - Sizes made from the queried warp size ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_ANALYSIS_HOST_WARPQUERIES_H
#define SUBARCH_LIB_ANALYSIS_HOST_WARPQUERIES_H

#include "subarch/Arch/Vendor.h"
#include "llvm/IR/Value.h"

namespace subarch {

/// What the integer \p Size is likely to be if the runtime answers that a warp
/// has \p WarpSize threads. Nothing unless it comes from that answer.
std::optional<uint64_t> valueForWarpSize(llvm::Value &Size, Vendor V,
                                         uint32_t WarpSize);

} // namespace subarch

#endif // SUBARCH_LIB_ANALYSIS_HOST_WARPQUERIES_H
