//===- ResidencyFacts.cpp - Hints of occupancy ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/FactKinds.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;

void ResidencyFacts::readJSON(const JSONNode &Entry) {
  readCount(Entry, "min_blocks_per_sm", MinBlocksPerSM);
  readCount(Entry, "min_waves_per_eu", MinWavesPerEU);
}

// The hints fold nothing, and the kernel's directives keep them.
void ResidencyFacts::toText(FactText &) const {}
void ResidencyFacts::fromText(const FactText &) {}
void ResidencyFacts::fold(KnownValues &) const {}

void ResidencyFacts::intersect(const ResidencyFacts &Other) {
  MinBlocksPerSM = std::max(MinBlocksPerSM, Other.MinBlocksPerSM);
  MinWavesPerEU = std::max(MinWavesPerEU, Other.MinWavesPerEU);
  intersectLimit(MaxWavesPerEU, Other.MaxWavesPerEU);
}

void ResidencyFacts::join(const ResidencyFacts &Other) {
  MinBlocksPerSM = std::min(MinBlocksPerSM, Other.MinBlocksPerSM);
  MinWavesPerEU = std::min(MinWavesPerEU, Other.MinWavesPerEU);
  joinLimit(MaxWavesPerEU, Other.MaxWavesPerEU);
}

std::string ResidencyFacts::describe() const {
  if (MaxWavesPerEU)
    return "at most " + utostr(MaxWavesPerEU) + " waves per EU";
  return MinWavesPerEU ? "at least " + utostr(MinWavesPerEU) + " waves per EU"
                       : "";
}
