//===- Polynomial.cpp - Arithmetic on a launch's values -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/Polynomial.h"
#include "llvm/ADT/DynamicAPInt.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;

Polynomial Polynomial::unknown() {
  Polynomial P;
  P.IsKnown = false;
  return P;
}

void Polynomial::add(const Factors &Of, int64_t Coefficient) {
  constexpr size_t MaxTerms = 16, MaxDegree = 5;
  if (!IsKnown || !Coefficient)
    return;
  int64_t &Sum = Terms[Of];
  // Without INT64_MIN, any coefficient can be negated.
  if (AddOverflow(Sum, Coefficient, Sum) || Sum == INT64_MIN ||
      Terms.size() > MaxTerms || Of.size() > MaxDegree)
    *this = unknown();
  else if (!Sum)
    Terms.erase(Of);
}

Polynomial subarch::operator+(Polynomial A, const Polynomial &B) {
  for (const auto &[Of, Coefficient] : B.Terms)
    A.add(Of, Coefficient);
  return B.IsKnown ? A : B;
}

Polynomial subarch::operator-(const Polynomial &A, const Polynomial &B) {
  return A + B * -1;
}

Polynomial subarch::operator*(const Polynomial &A, const Polynomial &B) {
  Polynomial Product;
  Product.IsKnown = A.IsKnown && B.IsKnown;
  for (const auto &[Left, M] : A.Terms)
    for (const auto &[Right, N] : B.Terms) {
      Polynomial::Factors Of;
      std::merge(Left.begin(), Left.end(), Right.begin(), Right.end(),
                 std::back_inserter(Of));
      int64_t Coefficient = 0;
      if (MulOverflow(M, N, Coefficient))
        return Polynomial::unknown();
      Product.add(Of, Coefficient);
    }
  return Product;
}

int64_t Polynomial::coefficient(const Factors &Of) const {
  auto Found = Terms.find(Of);
  return Found == Terms.end() ? 0 : Found->second;
}

bool Polynomial::isConstant() const {
  return IsKnown && Terms.size() == Terms.count({});
}

std::optional<LaunchValue> Polynomial::last(LaunchValue::Kind What) const {
  std::optional<LaunchValue> Last;
  for (const Factors &Of : make_first_range(Terms))
    for (const LaunchValue &V : Of)
      if (V.What == What && (!Last || *Last < V))
        Last = V;
  return Last;
}

Polynomial Polynomial::slope(LaunchValue V) const {
  Polynomial Slope;
  Slope.IsKnown = IsKnown;
  for (const auto &[Of, Coefficient] : Terms)
    if (Factors Rest = Of; is_contained(Of, V)) {
      Rest.erase(find(Rest, V));
      Slope.add(Rest, Coefficient);
    }
  return Slope;
}

bool Polynomial::isNonNegative(RangeFunction RangeOf) const {
  DynamicAPInt Sum(0);
  for (const auto &[Of, Coefficient] : Terms) {
    DynamicAPInt Least(Coefficient), Most(Coefficient);
    for (const LaunchValue &V : Of) {
      ValueRange Range = RangeOf(V);
      DynamicAPInt Min(Range.Min), Max(Range.Max);
      std::tie(Least, Most) =
          std::minmax({Least * Min, Least * Max, Most * Min, Most * Max});
    }
    Sum += Least;
  }
  return IsKnown && Sum >= 0;
}

std::string Polynomial::str() const {
  assert(IsKnown && "an unknown polynomial is never written");
  std::string Text;
  for (bool IsAdded : {true, false})
    for (const auto &[Of, Coefficient] : reverse(Terms)) {
      if ((Coefficient > 0) != IsAdded)
        continue;
      SmallVector<std::string> Words;
      if (Of.empty() || std::abs(Coefficient) != 1)
        Words.push_back(itostr(std::abs(Coefficient)));
      append_range(Words, map_range(Of, std::mem_fn(&LaunchValue::str)));
      if (!IsAdded)
        Text += Text.empty() ? "0 - " : " - ";
      else if (!Text.empty())
        Text += " + ";
      Text += join(Words, "*");
    }
  return Text.empty() ? "0" : Text;
}

Polynomial Polynomial::parse(StringRef Text) {
  Polynomial Sum, Term = 1;
  for (StringRef Word : split(Text, ' ')) {
    if (Word == "+" || Word == "-") {
      Term = Word == "+" ? 1 : -1;
      continue;
    }
    for (StringRef Factor : split(Word, '*'))
      if (int64_t N = 0; to_integer(Factor, N, 10))
        Term = Term * N;
      else if (auto V = LaunchValue::consume(Factor); V && Factor.empty())
        Term = Term * *V;
      else
        return unknown();
    Sum = Sum + std::exchange(Term, unknown());
  }
  return Term.isKnown() ? unknown() : Sum;
}
