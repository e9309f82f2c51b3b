//===- Merge.h - Merges neighbouring threads --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_MERGE_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_MERGE_H

#include "Streams.h"

namespace subarch {

/// Has each block of \p Copy do the work of several. \p Blocks is the
/// number of blocks along x that the program asked for.
void mergeThreads(llvm::Function &Copy, llvm::Argument &Blocks,
                  const Streams &Found);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_MERGE_H
