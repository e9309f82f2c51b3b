//===- LowerToCPU.h - Makes device IR run on the host -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TEST_TOOLS_LOWERTOCPU_H
#define SUBARCH_TEST_TOOLS_LOWERTOCPU_H

#include "llvm/IR/Module.h"

namespace subarch {

/// What a lowered module reads through its declaration of @registers.
struct Registers {
  uint32_t ThreadID[3], BlockID[3], Block[3], Grid[3], WarpSize, LaneID;
  /// AMD's dispatch packet and implicit arguments.
  uint16_t Header[2], PacketBlock[4];
  uint32_t WorkItems[3];
  uint32_t WholeBlocks[3];
  uint16_t HiddenBlock[3], Remainder[3];
  /// IR instructions executed, but for phis and those added here.
  uint64_t Executed;
};

/// Turns special registers into loads, barriers into calls to @barrier, traps
/// into calls to @trap, and each range on a read into a test that calls
/// @outOfRange.
void lowerToCPU(llvm::Module &M);

} // namespace subarch

#endif // SUBARCH_TEST_TOOLS_LOWERTOCPU_H
