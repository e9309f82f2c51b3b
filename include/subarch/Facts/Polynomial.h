//===- Polynomial.h - Arithmetic on a launch's values -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_FACTS_POLYNOMIAL_H
#define SUBARCH_FACTS_POLYNOMIAL_H

#include "subarch/Facts/LaunchValue.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace subarch {

/// A sum of products of a launch's values, in integers that never wrap. One
/// that grows too large becomes unknown, as does all that is made from it.
class Polynomial {
public:
  /// Sorted, and empty for the constant term.
  using Factors = llvm::SmallVector<LaunchValue, 2>;
  using RangeFunction = llvm::function_ref<ValueRange(const LaunchValue &)>;

  Polynomial(int64_t N = 0) { add({}, N); }
  Polynomial(LaunchValue V) { add({V}, 1); }
  static Polynomial unknown();

  bool isKnown() const { return IsKnown; }
  /// No coefficient is 0.
  const std::map<Factors, int64_t> &terms() const { return Terms; }
  int64_t coefficient(const Factors &Of) const;
  bool isConstant() const;
  /// The value with the highest index among those of that kind.
  std::optional<LaunchValue> last(LaunchValue::Kind What) const;
  /// What \p V is multiplied by, in the terms that have it.
  Polynomial slope(LaunchValue V) const;
  /// Whether it is at least 0 while each value lies in its range. False if
  /// that cannot be told term by term.
  bool isNonNegative(RangeFunction RangeOf) const;

  friend Polynomial operator+(Polynomial A, const Polynomial &B);
  friend Polynomial operator-(const Polynomial &A, const Polynomial &B);
  friend Polynomial operator*(const Polynomial &A, const Polynomial &B);

  /// "256*grid.x - 2:i32 + 1".
  std::string str() const;
  static Polynomial parse(llvm::StringRef Text);

  bool operator==(const Polynomial &O) const {
    return IsKnown == O.IsKnown && Terms == O.Terms;
  }
  bool operator<(const Polynomial &O) const { return Terms < O.Terms; }

private:
  void add(const Factors &Of, int64_t Coefficient);

  std::map<Factors, int64_t> Terms;
  bool IsKnown = true;
};

Polynomial operator+(Polynomial A, const Polynomial &B);
Polynomial operator-(const Polynomial &A, const Polynomial &B);
Polynomial operator*(const Polynomial &A, const Polynomial &B);

} // namespace subarch

#endif // SUBARCH_FACTS_POLYNOMIAL_H
