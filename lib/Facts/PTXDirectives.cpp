//===- PTXDirectives.cpp - What PTX says of a kernel ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/PTXDirectives.h"

using namespace subarch;

std::optional<Dim3> subarch::statedSizes(Dim3 Sizes) {
  if (Sizes == Dim3{})
    return std::nullopt;
  for (uint32_t &Size : Sizes)
    Size = std::max(Size, 1U);
  return Sizes;
}

uint32_t PTXDirectives::threads() const {
  for (Kind K : {Block, MaxThreads})
    if (std::optional<Dim3> Sizes = statedSizes(Values[K]))
      return volume(*Sizes);
  return 0;
}

LaunchFacts PTXDirectives::facts() const {
  LaunchFacts Facts;
  const auto &[Max, Required, Cluster, Rank, Blocks, Registers] = Values;
  // .maxntid limits the product of the axes, and none of them alone.
  if (std::optional<Dim3> Sizes = statedSizes(Max))
    Facts.Threads.Max = volume(*Sizes);
  if (std::optional<Dim3> Sizes = statedSizes(Required))
    Facts.Block = exactShape(*Sizes);
  // An x of 0 asks for a cluster whose size the launch chooses.
  if (Cluster[0])
    Facts.Cluster = statedSizes(Cluster);
  Facts.MaxClusterBlocks = Rank[0];
  Facts.MinBlocksPerSM = Blocks[0];
  return Facts;
}
