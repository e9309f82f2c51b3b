//===- Machine.h - A GPU made of fibers -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Threads take turns on one CPU thread, each running until it must wait. Nothing
// depends on time, so two builds of one program interleave in the same way.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TEST_TOOLS_STANDIN_MACHINE_H
#define SUBARCH_TEST_TOOLS_STANDIN_MACHINE_H

#include "subarch/Arch/Arch.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"

namespace standin {

using subarch::Dim3;

/// What lowered code reads in place of the special registers.
struct Registers {
  Dim3 ThreadID, BlockID, Block, Grid, Cluster;
  uint32_t WarpSize, LaneID;
  /// AMD's dispatch packet and implicit arguments.
  uint16_t Header[2], PacketBlock[4];
  Dim3 WorkItems;
  alignas(8) Dim3 WholeBlocks;
  uint16_t HiddenBlock[3], Remainder[3];
  char OtherHidden[48];
  /// IR instructions executed, but for phis and markers.
  uint64_t Executed;
};

/// Those of the thread that is running.
extern Registers State;
/// The shared memory of the block that is running. Its addresses fit 32 bits.
char *sharedMemory();
inline constexpr size_t SharedMemorySize = 64 << 20;

struct GridLaunch {
  Dim3 Grid, Block;
  Dim3 Cluster = {1, 1, 1};
  unsigned WarpSize = 0;
  /// How many blocks may have started and not finished.
  unsigned Resident = 1;
  size_t SharedBytes = 0;
  /// If set, no other block runs.
  std::optional<Dim3> OnlyBlock;
};

enum class Outcome { Finished, Trap, OutOfRange, Hang };

/// Runs \p Kernel once for each thread.
Outcome runGrid(const GridLaunch &Launch, llvm::function_ref<void()> Kernel);

/// Ends the program with status 77, which no test takes for a pass.
[[noreturn]] void unsupported(const llvm::Twine &What);

// The rest is for the thread that is running.

[[noreturn]] void stop(Outcome Why);
/// Lets other threads run, since this one may be waiting for them.
void yield();
struct BarrierCount {
  uint32_t Arrived, True;
};
BarrierCount barrier(bool Predicate);
struct WarpValues {
  uint64_t Lanes;
  uint64_t Values[64];
};
/// Waits for the living lanes of \p Mask or, if that is 0, for those that can
/// come. The result lasts until this thread next waits.
const WarpValues &exchange(uint64_t Mask, uint64_t Value);
/// Tells exchange() which call this is, in the order of the code.
extern uint32_t CallSite;

} // namespace standin

#endif // SUBARCH_TEST_TOOLS_STANDIN_MACHINE_H
