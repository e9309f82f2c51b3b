//===- Constants.cpp - The reads that may become constants ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// PTX defines wrap, shifts and conversions, so a constant changes no result but
// in the three ways that this file rules out.
//
//===----------------------------------------------------------------------===//

#include "Constants.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace subarch;
using ptx::Instruction;

static std::optional<uint64_t> sizeRead(const Instruction &I,
                                        KnownValues &Known) {
  if (!is_contained({"mov.u32", "mov.b32", "mov.s32"}, I.Opcode))
    return std::nullopt;
  auto [Register, Axis] = I.Operands.back().split('.');
  auto What = StringSwitch<std::optional<Quantity>>(Register)
                  .Case("%tid", Quantity::ThreadID)
                  .Case("%ntid", Quantity::BlockSize)
                  .Case("%ctaid", Quantity::BlockID)
                  .Case("%nctaid", Quantity::GridSize)
                  .Case("%cluster_nctaid", Quantity::ClusterSize)
                  .Case("%cluster_ctaid", Quantity::BlockIDInCluster)
                  .Default(std::nullopt);
  if (!What || !is_contained({"x", "y", "z"}, Axis))
    return std::nullopt;
  std::optional<Interval> Range = Known[{*What, unsigned(Axis.front() - 'x')}];
  return Range && Range->isExact() ? std::optional<uint64_t>(Range->Min)
                                   : std::nullopt;
}

unsigned ptx::widthByName(StringRef Register) {
  return StringSwitch<unsigned>(Register.rtrim("0123456789"))
      .Case("%rs", 16)
      .Case("%r", 32)
      .Case("%rd", 64)
      .Default(0);
}

static std::optional<uint64_t> argumentRead(const Instruction &I,
                                            const ptx::Function &Kernel,
                                            const KnownValues &Known) {
  StringRef Type = I.Opcode;
  unsigned Bits = 0, Width = ptx::widthByName(I.result());
  if (!Type.consume_front("ld.param.") || Type.empty() ||
      !StringRef("usb").contains(Type.front()) ||
      Type.drop_front().getAsInteger(10, Bits) || !Bits || Bits > Width)
    return std::nullopt;
  auto [Name, Displacement] = I.address().trim("[]").split('+');
  unsigned Offset = 0;
  if (!Displacement.empty() && Displacement.getAsInteger(10, Offset))
    return std::nullopt;
  for (const auto &[V, Range] : Known.Arguments)
    if (V.What == LaunchValue::Integer && Range.isExact() && Bits <= V.Bits &&
        V.Index < Kernel.Parameters.size() &&
        Name == Kernel.Parameters[V.Index].Name && Offset == V.Offset)
      return Type.front() == 's' ? SignExtend64(Range.Min, Bits) &
                                       maskTrailingOnes<uint64_t>(Width)
                                 : Range.Min & maskTrailingOnes<uint64_t>(Bits);
  return std::nullopt;
}

namespace {

/// Follows values through a kernel's registers, in any order of its blocks.
class RegisterFlow {
public:
  explicit RegisterFlow(const ptx::Function &Kernel) : Kernel(Kernel) {
    for (const Instruction &I : Kernel.Body)
      for (StringRef Name : ptx::namesIn(I.result()))
        Definitions[Name].push_back(&I);
  }

  ArrayRef<const Instruction *> definitionsOf(StringRef Name) const {
    auto Found = Definitions.find(Name);
    return Found == Definitions.end() ? ArrayRef<const Instruction *>()
                                      : Found->second;
  }
  /// The instructions that \p Operands are computed from, back to loads.
  SetVector<const Instruction *> behind(ArrayRef<StringRef> Operands) const;
  bool mayFoldApproximation(const ptx::Constants &Fixed) const;
  bool mayReorderExchange() const;

private:
  const ptx::Function &Kernel;
  DenseMap<StringRef, SmallVector<const Instruction *, 1>> Definitions;
};

} // namespace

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
bool RegisterFlow::mayFoldApproximation(const ptx::Constants &Fixed) const {
  if (none_of(Kernel.Body, isApproximation))
    return false;
  DenseSet<StringRef> Knowable;
  auto IsKnowable = [&](StringRef Operand) {
    SmallVector<StringRef, 4> Names = ptx::namesIn(Operand);
    return Names.empty() ||
           any_of(Names, [&](StringRef N) { return Knowable.contains(N); });
  };
  auto MayBeKnown = [&](const Instruction &I) {
    if (Fixed.contains(&I) || I.has({"local"}))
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
  return any_of(Kernel.Body, [&](const Instruction &I) {
    return isApproximation(I) && all_of(I.sources().take_back(), IsKnowable);
  });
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

ptx::Constants ptx::findConstants(const Module &M, const Function &Kernel,
                                  const LaunchFacts &Facts) {
  KnownValues Known = Facts.fold();
  Constants Fixed;
  for (const Instruction &I : Kernel.Body)
    if (I.Operands.size() == 2 &&
        is_contained(namesIn(I.result()), I.result())) {
      std::optional<uint64_t> Value = sizeRead(I, Known);
      Value = Value ? Value : argumentRead(I, Kernel, Known);
      if (Value)
        Fixed[&I] = *Value;
    }
  if (Fixed.empty())
    return {};

  // PTX leaves a division by 0 to the machine, and a callee may do anything.
  RegisterFlow Flow(Kernel);
  bool Calls = any_of(Kernel.Body, [&](const Instruction &I) {
    const Function *Callee = I.is({"call"}) ? M.find(calleeOf(I)) : nullptr;
    return Callee && !Callee->Brace.empty();
  });
  SmallVector<StringRef> Hidden;
  for (const Instruction &I : Kernel.Body)
    if (Calls && I.is({"st"}) && I.has({"param"}))
      append_range(Hidden, I.sources());
    else if (I.is({"div", "rem"}) && !I.has({"f32", "f64"}) &&
             !I.Operands.empty() &&
             !all_of(Flow.definitionsOf(I.Operands.back()),
                     [&](const Instruction *D) { return Fixed.lookup(D); }))
      Hidden.push_back(I.Operands.back());
  SetVector<const Instruction *> Kept = Flow.behind(Hidden);
  Fixed.remove_if([&](const auto &Read) { return Kept.contains(Read.first); });

  return Flow.mayFoldApproximation(Fixed) || Flow.mayReorderExchange()
             ? Constants()
             : Fixed;
}
