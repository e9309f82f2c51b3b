//===- RegisterFlow.cpp - Values in a kernel of PTX -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RegisterFlow.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;
using namespace subarch;
using ptx::Instruction;
using ptx::RegisterFlow;

SetVector<const Instruction *>
RegisterFlow::behind(ArrayRef<StringRef> Operands) const {
  SetVector<const Instruction *> Found;
  auto Add = [&](ArrayRef<StringRef> More) {
    for (StringRef Operand : More)
      for (StringRef Name : ptx::namesIn(Operand))
        Found.insert(definitionsOf(Name).begin(), definitionsOf(Name).end());
  };
  Add(Operands);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    if (Found[Next]->address().empty())
      Add(Found[Next]->sources());
  return Found;
}

static bool isApproximation(const Instruction &I) {
  return I.has({"approx", "full"});
}

/// ptxas computes an approximation of a constant itself, and not as the GPU
/// would. So each must have an operand that it can never know.
SmallVector<StringRef> RegisterFlow::knowableApproximations(
    function_ref<bool(const Instruction &)> IsFixed) const {
  if (none_of(Kernel.Body, isApproximation))
    return {};
  DenseSet<StringRef> Knowable;
  auto IsKnowable = [&](StringRef Operand) {
    SmallVector<StringRef, 4> Names = ptx::namesIn(Operand);
    return Names.empty() ||
           any_of(Names, [&](StringRef N) { return Knowable.contains(N); });
  };
  auto MayBeKnown = [&](const Instruction &I) {
    if (IsFixed(I) || I.has({"local"}))
      return true;
    if (!I.address().empty())
      return false;
    if (I.is({"selp", "slct", "shfl"}))
      return any_of(I.sources().take_front(I.is({"shfl"}) ? 1 : 2), IsKnowable);
    // An integer can absorb an unknown one, as a factor of 0 does.
    if (I.is({"add", "sub"}) || I.has({"f16", "f16x2", "f32", "f64"}))
      return all_of(I.sources(), IsKnowable);
    return all_of(I.sources(), IsKnowable) ||
           any_of(I.sources(), [&](StringRef Operand) {
             return !ptx::namesIn(Operand).empty() && IsKnowable(Operand);
           });
  };
  for (bool Grew = true; std::exchange(Grew, false);)
    for (const Instruction &I : Kernel.Body)
      if (MayBeKnown(I))
        for (StringRef Name : ptx::namesIn(I.result()))
          Grew |= Knowable.insert(Name).second;
  SmallVector<StringRef> Operands;
  for (const Instruction &I : Kernel.Body)
    if (isApproximation(I) && !I.sources().empty() &&
        IsKnowable(I.sources().back()))
      Operands.push_back(I.sources().back());
  return Operands;
}

/// Lanes that rely on running in step exchange values by a store and then a
/// load, with no barrier. Once their distance is a constant, ptxas may swap the
/// two. It cannot tell that distance between two of the kernel's arrays.
bool RegisterFlow::mayReorderExchange() const {
  auto ArraysOf = [&](const Instruction &Access) {
    SmallDenseSet<StringRef> Arrays;
    if (!Access.has({"global"}))
      Arrays.insert("");
    if (!Access.has({"shared"}))
      for (const Instruction *I : behind(Access.address()))
        if (I->has({"param", "global"}) && I->has({"u64", "b64"}) &&
            I->is({"ld"}))
          Arrays.insert(I->address());
    return Arrays;
  };
  // The addresses that were stored to since the last barrier, by array.
  DenseMap<StringRef, SmallDenseSet<StringRef>> Stored;
  auto Follows = [&](const Instruction &I) {
    if (I.is({"bar", "barrier"}) && !I.IsGuarded)
      Stored.clear();
    if (!I.is({"ld", "st"}) ||
        I.has({"param", "local", "const", "nc", "volatile", "relaxed"}) ||
        (I.is({"ld"}) && Stored.empty()))
      return false;
    return any_of(ArraysOf(I), [&](StringRef Array) {
      SmallDenseSet<StringRef> &Addresses = Stored[Array];
      if (I.is({"st"}))
        Addresses.insert(I.address());
      return I.is({"ld"}) && Addresses.size() > Addresses.count(I.address());
    });
  };
  // A loop is read twice, for what one round leaves to the next.
  for (ArrayRef<Instruction> Rest = Kernel.Body; !Rest.empty();) {
    ArrayRef<Instruction> Part = Rest.take_while([&](const Instruction &I) {
      return I.IsInLoop == Rest.front().IsInLoop;
    });
    if (any_of(Part, Follows) ||
        (Part.front().IsInLoop && any_of(Part, Follows)))
      return true;
    Rest = Rest.drop_front(Part.size());
  }
  return false;
}
