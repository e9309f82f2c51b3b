//===- SizeFlow.cpp - How a source computes its sizes ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Model/SizeFlow.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace llvm;
using namespace subarch;

static constexpr int64_t NoLimit = INT64_MAX;

/// It saturates.
static int64_t compute(SizeFormula::Type Kind, int64_t A, int64_t B) {
  switch (Kind) {
  case SizeFormula::Add:
    return checkedAdd(A, B).value_or(NoLimit);
  case SizeFormula::Subtract:
    return A == NoLimit ? A : checkedSub(A, B).value_or(NoLimit);
  case SizeFormula::Multiply:
    return checkedMul(A, B).value_or(NoLimit);
  case SizeFormula::Divide:
    return A == NoLimit ? A : A / B;
  case SizeFormula::Min:
    return std::min(A, B);
  default:
    return std::max(A, B);
  }
}

SizeFormula SizeFormula::combine(Type Kind, SizeFormula Left,
                                 SizeFormula Right) {
  auto Is = [](const SizeFormula &F, int64_t N) {
    return F.Kind == Number && F.Value == N;
  };
  if (Left.Kind == Number && Kind != Subtract && Kind != Divide)
    std::swap(Left, Right);
  if (Left.Kind == Trusted || Right.Kind == Trusted ||
      (Right.Kind == Number && Right.Value <= 0 &&
       (Kind == Divide || Kind == Multiply)))
    return {};
  if (Left.Kind == Number && Right.Kind == Number)
    return number(compute(Kind, Left.Value, Right.Value));
  if (Is(Right, 1) && (Kind == Multiply || Kind == Divide))
    return Left;
  // Numbers go outermost, where exceeds() finds them.
  if (Kind == Multiply && Right.Kind != Number)
    for (auto [One, Other] : {std::pair{&Left, &Right}, {&Right, &Left}})
      if (One->Kind == Multiply && One->Parts[1].Kind == Number)
        return combine(Multiply,
                       combine(Multiply, One == &Left ? One->Parts[0] : *Other,
                               One == &Left ? *Other : One->Parts[0]),
                       One->Parts[1]);
  SizeFormula Both{Kind};
  Both.Parts = {std::move(Left), std::move(Right)};
  return Both;
}

bool SizeFormula::has(function_ref<bool(const SizeFormula &)> Test) const {
  return Test(*this) ||
         any_of(Parts, [&](const SizeFormula &P) { return P.has(Test); });
}

SizeFormula
SizeFormula::map(function_ref<SizeFormula(const SizeFormula &)> Replace) const {
  SizeFormula New = *this;
  if (Parts.empty()) {
    New = Replace(*this);
  } else if (Kind == Choice) {
    for (SizeFormula &Arm : New.Parts)
      Arm = Arm.map(Replace);
  } else {
    New = combine(Kind, Parts[0].map(Replace), Parts[1].map(Replace));
    if (New.Kind == Kind)
      New.Name = Name;
    New.Place = Place;
  }
  if (New.Condition.empty())
    New.Condition = Condition;
  return New;
}

std::vector<SizeFormula> SizeFormula::arms() const {
  constexpr size_t MaxArms = 16;
  if (!has(Choice))
    return {*this};
  std::vector<SizeFormula> All;
  if (Kind == Choice)
    for (const SizeFormula &Arm : Parts)
      append_range(All, Arm.arms());
  // Two choices may go together, so their arms cannot be mixed.
  else if (!Parts[0].has(Choice) || !Parts[1].has(Choice))
    for (const SizeFormula &Left : Parts[0].arms())
      for (const SizeFormula &Right : Parts[1].arms())
        All.emplace_back(combine(Kind, Left, Right)).Condition =
            Left.Condition + Right.Condition;
  All.resize(std::min(All.size(), MaxArms));
  for (SizeFormula &Arm : All) {
    if (!Condition.empty())
      Arm.Condition =
          Condition + (Arm.Condition.empty() ? "" : " and " + Arm.Condition);
    if (!Arm.Place.Line)
      Arm.Place = Place;
  }
  return All;
}

std::optional<int64_t> SizeFormula::most() const {
  if (Kind == Number)
    return Value;
  if (Kind == Input || Kind == Parameter)
    return NoLimit;
  if (Kind < Add || Kind == Choice)
    return std::nullopt;
  std::optional<int64_t> Left = Parts[0].most(), Right = Parts[1].most();
  // One input may well keep another down.
  if (!Left || !Right || (Kind == Min && std::min(*Left, *Right) == NoLimit) ||
      ((Kind == Divide || Kind == Subtract) && Parts[1].Kind != Number))
    return std::nullopt;
  return compute(Kind, *Left, *Right);
}

std::pair<SizeFormula, int64_t> SizeFormula::exceeds(int64_t Limit) const {
  if (Parts.size() != 2 || Parts[1].Kind != Number)
    return {*this, Limit};
  int64_t N = Parts[1].Value;
  switch (Kind) {
  case Add:
    return Parts[0].exceeds(compute(Subtract, Limit, N));
  case Subtract:
    return Parts[0].exceeds(compute(Add, Limit, N));
  case Multiply:
    return Parts[0].exceeds(compute(Divide, Limit, N));
  case Divide:
    return Parts[0].exceeds(
        compute(Subtract, compute(Multiply, compute(Add, Limit, 1), N), 1));
  default:
    return Parts[0].exceeds(Limit);
  }
}

std::string SizeFormula::str() const {
  if (Kind == Number)
    return std::to_string(Value);
  if (!Name.empty() || Parts.size() != 2)
    return Name;
  if (Kind == Min || Kind == Max)
    return (Kind == Min ? "min(" : "max(") + Parts[0].str() + ", " +
           Parts[1].str() + ")";
  auto Operand = [&](const SizeFormula &F) {
    bool IsLooser = F.Name.empty() && F.Kind >= Add && F.Kind <= Divide &&
                    F.Kind != Multiply && (Kind != Add || F.Kind == Divide);
    return IsLooser ? "(" + F.str() + ")" : F.str();
  };
  return Operand(Parts[0]) + " " + "+-*/"[Kind - Add] + " " + Operand(Parts[1]);
}
