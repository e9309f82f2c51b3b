//===- DirectiveChoice.cpp - The directives for facts ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Decide/StatedFacts.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace subarch;

/// The most registers that ptxas gives a thread, so that \p Blocks blocks of
/// \p Threads fit an SM. Either is 0 if it is not stated.
static uint32_t registersForBound(const Arch &A, uint32_t Threads,
                                  uint32_t Blocks) {
  uint32_t Most = A.NV.RegistersPerThread;
  if (!Threads || !Most)
    return Most;
  auto Resident = [&](uint32_t Registers) {
    return computeOccupancy(
               A, {std::min(Threads, A.MaxThreadsPerBlock), Registers})
        .BlocksPerSM;
  };
  // ptxas ignores a number of blocks that can never fit.
  if (!Blocks || Resident(0) < Blocks)
    Blocks = 1;
  auto Counts = seq_inclusive(1U, Most);
  return partition_point(Counts,
                         [&](uint32_t N) { return Resident(N) >= Blocks; }) -
         Counts.begin();
}

/// Adds to \p New the cap on registers that its bound would lift. Returns
/// whether that bound leaves fewer registers than the kernel had.
static bool keepCap(const StatedFacts &K, const PTXDirectives &Old,
                    uint32_t OfCommand, PTXDirectives &New) {
  auto CapOf = [&](const PTXDirectives &D) {
    return registersForBound(K.Processor, D.threads(),
                             D.Values[PTXDirectives::MinBlocks][0]);
  };
  // ptxas ignores its own flag for a kernel with a bound or a cap.
  uint32_t &Stated = New.Values[PTXDirectives::MaxRegisters][0];
  uint32_t Cap = CapOf(Old);
  if (OfCommand && !Old.threads() && !Stated)
    Cap = std::min(Cap ? Cap : UINT32_MAX, OfCommand);
  bool LeavesFewer = CapOf(New) < Cap;
  if (uint32_t Threads = K.declared().Threads.Max;
      Threads != Interval::Unbounded)
    Cap = std::min(Cap, registersForBound(K.Processor, Threads,
                                          K.declared().MinBlocksPerSM));
  if (Cap < CapOf(New) && (!Stated || Cap < Stated))
    Stated = Cap;
  return LeavesFewer;
}

DirectiveChoice subarch::chooseDirectives(const StatedFacts &Kernel,
                                          const PTXDirectives &Old,
                                          const RegisterCap &Command,
                                          bool HardwareBound) {
  LaunchFacts Facts = Kernel.all();
  DirectiveChoice Choice{Old, Old};
  auto &[Max, Required, Cluster, Rank, Blocks, Registers] =
      Choice.Directives.Values;

  // ptxas refuses .maxntid beside .reqntid.
  if (std::optional<Dim3> Block = asExact(Facts.Block)) {
    Required = *Block;
    Max = {};
  } else if (HardwareBound || Kernel.hasThreadBound() || Max != Dim3{}) {
    if (Max == Dim3{} || volume(*statedSizes(Max)) != Facts.Threads.Max)
      Max = {Facts.Threads.Max};
  }
  if (Required != Dim3{} || Max != Dim3{})
    Blocks = {Facts.MinBlocksPerSM};
  if (Command.IsUnknown)
    Choice.Directives = Old;
  else if (Choice.Directives.Values != Old.Values)
    Choice.LeavesFewerRegisters =
        keepCap(Kernel, Old, Command.Registers, Choice.Directives);

  // It refuses .maxclusterrank beside .reqnctapercluster, too.
  for (PTXDirectives *D : {&Choice.Directives, &Choice.WithOldBound}) {
    D->Values[PTXDirectives::Cluster] = Facts.Cluster.value_or(Dim3{});
    D->Values[PTXDirectives::MaxClusterRank] = {
        Facts.Cluster || !Kernel.Processor.MaxPortableCluster
            ? 0
            : Facts.MaxClusterBlocks};
  }
  return Choice;
}
