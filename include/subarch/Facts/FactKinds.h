//===- FactKinds.h - The kinds of fact --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each kind is one type, whose default value says nothing. LaunchFacts calls
// these members of every kind, so a kind that lacks one does not compile:
//
//   key               its fields, for comparing
//   Keys, readJSON    its keys in an entry of a facts file, and their reader
//   toText, fromText  its form in IR attributes, and in the exchange's JSON
//   intersect         adds what another value says of the same launches
//   join              keeps what also holds of other launches
//   fold              what it lets the optimizer know
//   describe          words for a message, or ""
//
// docs/dev/adding-a-fact.md walks through adding one.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_FACTS_FACTKINDS_H
#define SUBARCH_FACTS_FACTKINDS_H

#include "subarch/Facts/KnownValues.h"
#include "subarch/Facts/Polynomial.h"
#include "llvm/ADT/StringMap.h"
#include <tuple>

namespace subarch {

/// Facts as strings by name, for attributes in IR and for the exchange.
using FactText = llvm::StringMap<std::string>;

struct SizeFacts {
  /// The block size that the launch asks for.
  Shape Block;
  /// In blocks.
  Shape Grid;
  /// The product of the block's axes.
  Interval Threads;
  /// No block is cut short at the edge of the grid, as OpenCL 2 allows on AMD.
  bool Uniform = false;

  auto key() const { return std::tie(Block, Grid, Threads, Uniform); }
  static constexpr std::array<llvm::StringRef, 3> Keys = {"block", "grid",
                                                          "max_threads"};
  void readJSON(const JSONNode &Entry);
  void toText(FactText &Text) const;
  void fromText(const FactText &Text);
  void intersect(const SizeFacts &Other);
  void join(const SizeFacts &Other);
  void fold(KnownValues &Known) const;
  std::string describe() const;

  /// The block in words, such as "block 16,16,1" or "at most 256 threads".
  std::string describeBlock() const;
  /// Whether no launch has these sizes.
  bool isEmpty() const;
  /// Adds the limits of \p A, and what follows from them.
  void limitTo(const Arch &A);

private:
  void tighten();
};

struct ClusterFacts {
  /// In blocks. Of two different clusters neither can hold, which zeros say.
  std::optional<Dim3> Cluster;
  /// 0 where unstated.
  uint32_t MaxClusterBlocks = 0;

  auto key() const { return std::tie(Cluster, MaxClusterBlocks); }
  static constexpr std::array<llvm::StringRef, 2> Keys = {"cluster",
                                                          "max_cluster_blocks"};
  void readJSON(const JSONNode &Entry);
  void toText(FactText &Text) const;
  void fromText(const FactText &Text);
  void intersect(const ClusterFacts &Other);
  void join(const ClusterFacts &Other);
  void fold(KnownValues &Known) const;
  std::string describe() const;
};

/// What a kernel asks of the register allocator. Each is 0 where unstated.
struct ResidencyFacts {
  uint32_t MinBlocksPerSM = 0;
  uint32_t MinWavesPerEU = 0;
  uint32_t MaxWavesPerEU = 0;

  auto key() const {
    return std::tie(MinBlocksPerSM, MinWavesPerEU, MaxWavesPerEU);
  }
  static constexpr std::array<llvm::StringRef, 2> Keys = {"min_blocks_per_sm",
                                                          "min_waves_per_eu"};
  void readJSON(const JSONNode &Entry);
  void toText(FactText &Text) const;
  void fromText(const FactText &Text);
  void intersect(const ResidencyFacts &Other);
  void join(const ResidencyFacts &Other);
  void fold(KnownValues &Known) const;
  std::string describe() const;
};

/// What is known of a kernel's integer and pointer arguments, and of such
/// fields in the structures that it takes by value.
struct ArgumentFacts {
  /// Without those that may have any value.
  ValueRanges Arguments;

  auto key() const { return std::tie(Arguments); }
  static constexpr std::array<llvm::StringRef, 1> Keys = {"arguments"};
  void readJSON(const JSONNode &Entry);
  void toText(FactText &Text) const;
  void fromText(const FactText &Text);
  void intersect(const ArgumentFacts &Other);
  void join(const ArgumentFacts &Other);
  void fold(KnownValues &Known) const;
  std::string describe() const;

  ValueRange rangeOf(const LaunchValue &Argument) const;
  void narrow(const LaunchValue &Argument, ValueRange Range);
  /// The same for a range from a facts file, which may be unsigned.
  void narrowAsWritten(const LaunchValue &Argument, ValueRange Range);
};

/// How a launch's grid, block and arguments relate.
struct ConditionFacts {
  /// Each is at least 0. They are sorted.
  std::vector<Polynomial> Conditions;

  auto key() const { return std::tie(Conditions); }
  static constexpr std::array<llvm::StringRef, 0> Keys = {};
  void readJSON(const JSONNode &Entry);
  void toText(FactText &Text) const;
  void fromText(const FactText &Text);
  void intersect(const ConditionFacts &Other);
  void join(const ConditionFacts &Other);
  void fold(KnownValues &Known) const;
  std::string describe() const;

  void addCondition(const Polynomial &AtLeastZero);
};

/// Narrows an upper limit for which 0 means none.
inline void intersectLimit(uint32_t &Limit, uint32_t Other) {
  Limit = Limit && Other ? std::min(Limit, Other) : Limit + Other;
}
inline void joinLimit(uint32_t &Limit, uint32_t Other) {
  Limit = Limit && Other ? std::max(Limit, Other) : 0;
}

} // namespace subarch

#endif // SUBARCH_FACTS_FACTKINDS_H
