//===- LaunchValue.h - A number that a launch fixes -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_FACTS_LAUNCHVALUE_H
#define SUBARCH_FACTS_LAUNCHVALUE_H

#include "llvm/ADT/StringRef.h"
#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <tuple>

namespace subarch {

/// The signed numbers from Min to Max, both included.
struct ValueRange {
  int64_t Min = INT64_MIN;
  int64_t Max = INT64_MAX;

  static ValueRange exactly(int64_t N) { return {N, N}; }
  bool isEmpty() const { return Min > Max; }
  bool isExact() const { return Min == Max; }
  void intersect(ValueRange O) {
    *this = {std::max(Min, O.Min), std::min(Max, O.Max)};
  }
  void join(ValueRange O) {
    *this = {std::min(Min, O.Min), std::max(Max, O.Max)};
  }
  auto key() const { return std::tie(Min, Max); }
  bool operator==(const ValueRange &O) const { return key() == O.key(); }
  bool operator!=(const ValueRange &O) const { return key() != O.key(); }
  bool operator<(const ValueRange &O) const { return key() < O.key(); }
};

/// The only alignment that is proved or guarded. More gains nothing.
inline constexpr unsigned PointerAlignment = 16;

/// A number that the host can read off a launch, and that all its threads see.
struct LaunchValue {
  enum Kind : uint8_t {
    Block,
    Grid,
    /// An integer argument or field, read as a signed number.
    Integer,
    /// The address in a pointer argument or field, modulo PointerAlignment.
    Misalignment,
    /// Stands for a thread's own value while a condition is being derived.
    Local,
  };

  Kind What = Integer;
  /// The axis, or the position among the kernel's parameters.
  unsigned Index = 0;
  /// Of a field in a structure that is passed by value, in bytes.
  unsigned Offset = 0;
  /// The width of an integer in memory.
  unsigned Bits = 0;

  bool isArgument() const { return What == Integer || What == Misalignment; }
  /// All that its type can hold.
  ValueRange fullRange() const;

  /// "grid.x", "2:i32", "1+8:i64" or "0:ptr%16".
  std::string str() const;
  /// Reads what str() writes from the front of \p Text.
  static std::optional<LaunchValue> consume(llvm::StringRef &Text);

  auto key() const { return std::tie(Index, Offset, What, Bits); }
  bool operator==(const LaunchValue &O) const { return key() == O.key(); }
  bool operator<(const LaunchValue &O) const { return key() < O.key(); }
};

using ValueRanges = std::map<LaunchValue, ValueRange>;

/// "1:i32=64,3:i32=0..9".
std::string formatRanges(const ValueRanges &Ranges);
ValueRanges parseRanges(llvm::StringRef Text);

/// One launch that a copy should serve. It is no fact: it only tells which
/// conditions are worth a guard.
struct LaunchSample {
  /// Each is exact. A guard can read these values, and no others.
  ValueRanges Values;
  /// Whether it was made up from the source, and not recorded.
  bool IsGuess = false;

  bool operator==(const LaunchSample &O) const {
    return Values == O.Values && IsGuess == O.IsGuess;
  }
};

} // namespace subarch

#endif // SUBARCH_FACTS_LAUNCHVALUE_H
