//===- Compare.cpp - Is one build worse than another? ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Decide/Compare.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace subarch;

Gain subarch::compareBuilds(StringRef Target, const Resources &Old,
                            const Resources &New, const Stakes &At) {
  const Arch &A = *processorOf(Target);
  Gain Best;
  auto Note = [&](Gain::Type Kind, unsigned Amount, const std::string &Text) {
    Best = std::max(Best, Gain{Kind, Amount, Text + " on " + Target.str()});
  };
  bool FitsFewer = New.SharedBytes > Old.SharedBytes ||
                   (!A.hasAllLimits() && New.Registers > Old.Registers);
  for (auto [Threads, Shared] : At.Launches) {
    if (Threads.isEmpty() || Threads.Max > A.MaxThreadsPerBlock)
      continue;
    unsigned N = Threads.Max;
    for (unsigned Each = Threads.Min; Each < N + A.WarpSize; Each += A.WarpSize)
      FitsFewer |= residentBlocks(A, New, std::min(Each, N), Shared) <
                   residentBlocks(A, Old, std::min(Each, N), Shared);
    unsigned Was = occupancyPercent(A, Old, N, Shared),
             Is = occupancyPercent(A, New, N, Shared);
    if (registersForbid(A, Old, N) && !registersForbid(A, New, N))
      Note(Gain::Cure, N,
           formatv("cures a failing launch of {0} threads, with {1} registers "
                   "in place of {2}",
                   N, New.Registers, Old.Registers));
    else if (Is > Was)
      Note(Gain::Occupancy, Is - Was,
           formatv("raises occupancy from {0}% to {1}%", Was, Is));
  }
  if (New.SpillBytes < Old.SpillBytes)
    Note(Gain::Spills, Old.SpillBytes - New.SpillBytes,
         formatv("removes {0} of {1} bytes of spills",
                 Old.SpillBytes - New.SpillBytes, Old.SpillBytes));

  // A constant may take more bytes than the read that it replaces.
  constexpr uint64_t LiteralBytes = 32;
  if (FitsFewer &&
      (At.Residency == Stakes::Fixed ||
       (At.Residency == Stakes::Traded && Best.Kind < Gain::Spills)))
    Best.Harm = Obstacle::FewerResident;
  // A spill is better than a launch that fails.
  else if (New.SpillBytes > Old.SpillBytes && Best.Kind != Gain::Cure)
    Best.Harm = Obstacle::Spills;
  else if (At.MaxPercent && Best.Kind < Gain::Spills &&
           New.CodeBytes >
               uint64_t(Old.CodeBytes) * At.MaxPercent / 100 + LiteralBytes)
    Best.Harm = Obstacle::Grows;
  return Best;
}
