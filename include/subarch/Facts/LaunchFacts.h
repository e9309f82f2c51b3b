//===- LaunchFacts.h - What holds of every launch ---------------*- C++ -*-===//

#ifndef SUBARCH_FACTS_LAUNCHFACTS_H
#define SUBARCH_FACTS_LAUNCHFACTS_H

#include "subarch/Arch/Arch.h"
#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace subarch {

/// The sizes from Min to Max, both included. The default is any legal size.
struct Interval {
  static constexpr uint32_t Unbounded = UINT32_MAX;

  uint32_t Min = 1;
  uint32_t Max = Unbounded;

  static Interval exactly(uint32_t N) { return {N, N}; }
  static Interval upTo(uint32_t N) { return {1, N}; }
  /// Reads what str() writes.
  static std::optional<Interval> parse(llvm::StringRef Text);

  bool isEmpty() const { return Min > Max; }
  bool isExact() const { return Min == Max; }
  bool contains(uint64_t N) const { return Min <= N && N <= Max; }
  /// "256" or "1..1024".
  std::string str() const;

  void intersect(Interval O) {
    *this = {std::max(Min, O.Min), std::min(Max, O.Max)};
  }
  void join(Interval O) {
    *this = {std::min(Min, O.Min), std::max(Max, O.Max)};
  }
  bool operator==(Interval O) const { return Min == O.Min && Max == O.Max; }
  bool operator!=(Interval O) const { return !(*this == O); }
  /// Any order, for sorting.
  bool operator<(Interval O) const {
    return Min != O.Min ? Min < O.Min : Max < O.Max;
  }
};

/// An interval for each of the axes x, y and z.
using Shape = std::array<Interval, 3>;

Shape exactShape(const Dim3 &Sizes);
std::optional<Dim3> asExact(const Shape &S);
/// "16,16,1" or "1..256,1,1".
std::string formatShape(const Shape &S);
std::optional<Shape> parseShape(llvm::StringRef Text);
/// The product of the axes, or Interval::Unbounded if that is less.
uint32_t volume(const Dim3 &Sizes);

/// The sources of facts, as bits of LaunchFacts::Origins.
enum Origin : unsigned {
  FromTable = 1 << 0,
  FromSource = 1 << 1,
  FromOption = 1 << 2,
  FromFile = 1 << 3,
  FromLaunches = 1 << 4,
  FromGuard = 1 << 5,
};

/// "table,source".
std::string formatOrigins(unsigned Origins);
unsigned parseOrigins(llvm::StringRef Text);

/// The value of one of a kernel's integer parameters.
struct ArgumentValue {
  unsigned Index = 0;
  /// The width in memory.
  unsigned Bits = 0;
  /// Sign-extended.
  int64_t Value = 0;

  bool operator==(const ArgumentValue &O) const {
    return Index == O.Index && Bits == O.Bits && Value == O.Value;
  }
};

/// "1:i32=64,3:i8=1".
std::string formatArguments(llvm::ArrayRef<ArgumentValue> Arguments);
std::vector<ArgumentValue> parseArguments(llvm::StringRef Text);

/// What holds of every launch of a kernel, or of every launch during which a
/// device function runs. The default value says nothing.
struct LaunchFacts {
  /// The block size that the launch asks for.
  Shape Block;
  /// In blocks.
  Shape Grid;
  /// The product of the block's axes.
  Interval Threads;
  /// No block is cut short at the edge of the grid, as OpenCL 2 allows on AMD.
  bool Uniform = false;

  /// In blocks.
  std::optional<Dim3> Cluster;
  /// The rest are 0 where unstated, and belong to kernels only.
  uint32_t MaxClusterBlocks = 0;
  uint32_t MinBlocksPerSM = 0;
  uint32_t MinWavesPerEU = 0;
  uint32_t MaxWavesPerEU = 0;

  /// Only a guarded copy has any.
  std::vector<ArgumentValue> Arguments;

  unsigned Origins = 0;

  /// The limits that hold of any launch on \p A.
  static LaunchFacts forArch(const Arch &A);

  /// Adds what \p Other says of the same launches. Of two different clusters
  /// neither can hold, so the result is impossible.
  void intersect(const LaunchFacts &Other);
  /// Keeps what also holds of the launches that \p Other describes.
  void join(const LaunchFacts &Other);
  /// Adds the limits of \p A, and what follows from them.
  void limitTo(const Arch &A);

  /// Whether no launch fits. Axes are checked against the thread count by
  /// intersect() and limitTo().
  bool isImpossible() const;
  bool admits(const Dim3 &BlockSize, const Dim3 &GridSize) const;
  /// Whether both allow the same block and grid sizes.
  bool sameSizes(const LaunchFacts &Other) const {
    return Block == Other.Block && Grid == Other.Grid &&
           Threads == Other.Threads;
  }
  /// The block in words, such as "block 16,16,1" or "at most 256 threads".
  std::string describeBlock() const;

  bool operator==(const LaunchFacts &Other) const;

private:
  void tighten();
};

/// Names the limit of \p A that no launch within \p Facts can meet, or returns
/// "" if there is a legal launch.
std::string findBrokenLimit(const LaunchFacts &Facts, const Arch &A);

} // namespace subarch

#endif // SUBARCH_FACTS_LAUNCHFACTS_H
