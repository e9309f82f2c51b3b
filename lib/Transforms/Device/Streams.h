//===- Streams.h - Finds kernels whose threads can merge --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_TRANSFORMS_DEVICE_STREAMS_H
#define SUBARCH_LIB_TRANSFORMS_DEVICE_STREAMS_H

#include "Analysis/Device/Formulas.h"
#include "GlobalIndices.h"
#include "subarch/Model/Plan.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/PassManager.h"

namespace subarch {

/// How an element-wise kernel can do the work of several threads that are
/// neighbours along x, which are called its lanes.
struct Streams {
  /// A comparison that lets threads leave, such as that of an index with a
  /// count. If the first or last of some threads stays, they all do.
  struct BoundsCheck {
    llvm::ICmpInst *Compare;
    bool ToStay, AsksLast;
  };
  /// Code in which lanes may part ways. It stores nothing.
  struct Region {
    /// The block that branches comes first.
    llvm::SmallSetVector<llvm::BasicBlock *, 8> Blocks;
    llvm::BasicBlock *Join;
  };

  MergedThreads Merged;
  /// The block's x axis.
  uint32_t Threads = 0;
  /// Those along x.
  ReadMap Reads;
  llvm::SmallVector<BoundsCheck> Checks;
  std::vector<Region> Regions;
  /// The accesses whose lanes lie side by side, aligned as a whole.
  llvm::SmallPtrSet<llvm::Instruction *, 8> Wide;
};

/// A quick test of a kernel before facts are folded, and so rid it of loops.
bool mayStream(llvm::Function &Kernel, Vendor V);

/// Assumes that the streams are aligned, and that \p LeastThreads are left once
/// they are merged.
std::optional<Streams> findStreams(llvm::Function &Copy, const Arch &A,
                                   Formulas &Launch, uint32_t LeastThreads,
                                   llvm::FunctionAnalysisManager &AM);

} // namespace subarch

#endif // SUBARCH_LIB_TRANSFORMS_DEVICE_STREAMS_H
