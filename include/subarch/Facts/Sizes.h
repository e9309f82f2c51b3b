//===- Sizes.h - Ranges of sizes --------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_FACTS_SIZES_H
#define SUBARCH_FACTS_SIZES_H

#include "subarch/Arch/Arch.h"
#include <algorithm>
#include <optional>
#include <string>

namespace subarch {

/// The sizes from Min to Max, both included. The default is any legal size.
struct Interval {
  static constexpr uint32_t Unbounded = UINT32_MAX;

  uint32_t Min = 1;
  uint32_t Max = Unbounded;

  static Interval exactly(uint32_t N) { return {N, N}; }
  static Interval upTo(uint32_t N) { return {1, N}; }
  /// Reads what str() writes.
  static std::optional<Interval> parse(llvm::StringRef Text,
                                       uint32_t Least = 1);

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
/// The least or the greatest size along each axis.
Dim3 corner(const Shape &S, uint32_t Interval::*End);
std::optional<Dim3> asExact(const Shape &S);
/// "16,16,1" or "1..256,1,1".
std::string formatShape(const Shape &S);
std::optional<Shape> parseShape(llvm::StringRef Text, uint32_t Least = 1);
/// The product of the axes, or Interval::Unbounded if that is less.
uint32_t volume(const Dim3 &Sizes);

/// These read the forms that docs/user/formats.md gives.
class JSONNode;
Interval readInterval(const JSONNode &Node, uint32_t Least = 1);
Shape readShape(const JSONNode &Node, uint32_t Least = 1);
/// Leaves \p Count as it is if \p Object lacks \p Key.
void readCount(const JSONNode &Object, llvm::StringRef Key, uint32_t &Count);

} // namespace subarch

#endif // SUBARCH_FACTS_SIZES_H
