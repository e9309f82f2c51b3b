//===- Constants.cpp - The reads that may become constants ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// PTX defines wrap, shifts and conversions, so a constant changes no result but
// in the three ways that this file rules out.
//
//===----------------------------------------------------------------------===//

#include "Constants.h"
#include "Arithmetic.h"
#include "RegisterFlow.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace subarch;
using ptx::Instruction;

std::optional<LaunchRead> ptx::sizeReadBy(const Instruction &I) {
  if (!is_contained({"mov.u32", "mov.b32", "mov.s32"}, I.Opcode) ||
      I.Operands.size() != 2)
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
  return LaunchRead{*What, unsigned(Axis.front() - 'x')};
}

namespace {
class ConstantFolder {
public:
  ConstantFolder(const ptx::Function &Kernel, const LaunchFacts &Facts);

  ptx::Replacements run(const ptx::Module &M);

private:
  struct Setting {
    StringRef Register;
    uint64_t Value;
  };
  using Settings = MapVector<const Instruction *, SmallVector<Setting, 1>>;

  void addArguments(const Instruction &Load, const ValueRanges &Arguments);
  std::optional<uint64_t> valueOf(StringRef Operand) const;
  void propagate();
  /// Forgets the reads behind \p Operands, and returns whether there were any.
  bool hide(ArrayRef<StringRef> Operands);
  SmallVector<StringRef> unsafeDivisors() const;
  SmallVector<StringRef> stepsOfOpenLoops() const;
  ptx::Replacements spell() const;

  const ptx::Function &Kernel;
  ptx::RegisterFlow Flow;
  /// What the launch fixes; and that with what follows from it.
  Settings Reads, Folded;
  /// Of the registers that only one instruction sets.
  DenseMap<StringRef, uint64_t> Values;
};
} // namespace

static bool isIntegerDivision(const Instruction &I) {
  return I.is({"div", "rem"}) && !I.has({"f32", "f64"}) &&
         I.Operands.size() == 3;
}

ConstantFolder::ConstantFolder(const ptx::Function &Kernel,
                               const LaunchFacts &Facts)
    : Kernel(Kernel), Flow(Kernel) {
  KnownValues Known = Facts.fold();
  for (const Instruction &I : Kernel.Body)
    if (std::optional<LaunchRead> Read = ptx::sizeReadBy(I)) {
      if (Known[*Read] && Known[*Read]->isExact() &&
          is_contained(ptx::namesIn(I.result()), I.result()))
        Reads[&I].push_back({I.result(), Known[*Read]->Min});
    } else if (I.Operands.size() == 2 && I.Opcode.starts_with("ld.param.")) {
      addArguments(I, Known.Arguments);
    }
}

/// It goes by bytes, since nvcc may load a field in part or with others.
void ConstantFolder::addArguments(const Instruction &Load,
                                  const ValueRanges &Arguments) {
  auto Type = ptx::IntegerType::named(Load.Opcode.rsplit('.').second);
  StringRef Base, Displacement;
  std::tie(Base, Displacement) = Load.address().trim("[]").split('+');
  if (ArrayRef<const Instruction *> Moves = Flow.definitionsOf(Base);
      Moves.size() == 1 && Moves.front()->is({"mov"}))
    Base = Moves.front()->Operands.back();
  unsigned Offset = 0;
  SmallVector<StringRef, 4> Registers = ptx::namesIn(Load.result());
  if (!Type ||
      (!Displacement.empty() && Displacement.getAsInteger(10, Offset)) ||
      (Registers.size() == 1 && Registers.front() != Load.result()))
    return;

  std::map<unsigned, uint8_t> Bytes;
  for (const auto &[V, Range] : Arguments)
    if (V.What == LaunchValue::Integer && Range.isExact() &&
        V.Index < Kernel.Parameters.size() &&
        Base == Kernel.Parameters[V.Index].Name)
      for (unsigned Byte = 0; Byte < V.Bits / 8; ++Byte)
        Bytes[V.Offset + Byte] = uint64_t(Range.Min) >> 8 * Byte;
  for (StringRef Register : Registers) {
    APInt Value(Type->Bits, 0);
    unsigned Width = ptx::widthByName(Register);
    bool IsKnown = Type->Bits <= Width;
    for (unsigned Bit = 0; Bit < Type->Bits; Bit += 8, ++Offset)
      if (auto Found = Bytes.find(Offset); Found != Bytes.end())
        Value.insertBits(Found->second, Bit, 8);
      else
        IsKnown = false;
    if (IsKnown)
      Reads[&Load].push_back(
          {Register, Type->widen(Value, Width).getZExtValue()});
  }
}

std::optional<uint64_t> ConstantFolder::valueOf(StringRef Operand) const {
  if (auto Found = Values.find(Operand); Found != Values.end())
    return Found->second;
  bool IsNegative = Operand.consume_front("-");
  if (uint64_t N = 0; !Operand.getAsInteger(0, N))
    return IsNegative ? -N : N;
  return std::nullopt;
}

/// One pass is enough, but for blocks that stand before their definitions.
void ConstantFolder::propagate() {
  Folded = Reads;
  Values.clear();
  // What follows from literals alone is left as nvcc wrote it.
  DenseSet<StringRef> FromLaunch;
  for (const Instruction &I : Kernel.Body) {
    SmallVector<Setting, 1> Sets = Reads.lookup(&I);
    SmallVector<uint64_t, 3> Sources;
    bool IsNew = !Sets.empty();
    for (StringRef Operand : I.sources())
      if (std::optional<uint64_t> Value = valueOf(Operand)) {
        Sources.push_back(*Value);
        IsNew |= FromLaunch.contains(Operand);
      }
    if (Sources.size() == I.sources().size())
      if (std::optional<uint64_t> Value = evaluate(I, Sources))
        Sets = {{I.result(), *Value}};
    if (IsNew && !Sets.empty() && ptx::widthByName(I.result()) != 1)
      Folded[&I] = Sets;
    for (auto [Register, Value] : Sets)
      if (!I.IsGuarded && Flow.definitionsOf(Register).size() == 1 &&
          ptx::widthByName(Register)) {
        Values[Register] = Value;
        if (IsNew)
          FromLaunch.insert(Register);
      }
  }
}

bool ConstantFolder::hide(ArrayRef<StringRef> Operands) {
  SetVector<const Instruction *> Kept = Flow.behind(Operands);
  size_t Before = Reads.size();
  Reads.remove_if([&](const auto &Read) { return Kept.contains(Read.first); });
  return Reads.size() < Before;
}

/// PTX leaves a division by 0 to the machine, and ptxas might find one.
SmallVector<StringRef> ConstantFolder::unsafeDivisors() const {
  SmallVector<StringRef> Divisors;
  for (const Instruction &I : make_filter_range(Kernel.Body, isIntegerDivision))
    if (!isSafeDivisor(I, valueOf(I.Operands.back()).value_or(0)))
      Divisors.push_back(I.Operands.back());
  return Divisors;
}

/// With a constant step and an unknown end, ptxas only unrolls a loop in part,
/// which makes it longer.
SmallVector<StringRef> ConstantFolder::stepsOfOpenLoops() const {
  SmallVector<StringRef> Steps;
  for (const Instruction &Test : Kernel.Body)
    if (Test.IsInLoop && Test.is({"setp"}) &&
        none_of(Test.sources(), [&](StringRef Operand) {
          return valueOf(Operand).has_value();
        }))
      for (StringRef Counter : Test.sources())
        for (const Instruction *Add : Flow.definitionsOf(Counter))
          if (Add->IsInLoop && Add->is({"add"}) &&
              is_contained(Add->sources(), Counter))
            copy_if(
                Add->sources(), std::back_inserter(Steps),
                [&](StringRef Operand) { return Values.contains(Operand); });
  return Steps;
}

ptx::Replacements ConstantFolder::spell() const {
  ptx::Replacements All;
  for (const auto &[I, Sets] : Folded) {
    // The other parts of a vector are still loaded.
    bool IsVector = I->result().starts_with("{");
    if (IsVector && I->IsGuarded)
      continue;
    std::string &Text = All[I] = IsVector ? I->Text.str() : "";
    for (auto [Register, Value] : Sets)
      Text += formatv("{0}mov.u{1} \t{2}, {3}", IsVector ? "; " : "",
                      ptx::sizeReadBy(*I) ? 32 : ptx::widthByName(Register),
                      Register, Value);
  }
  for (const Instruction &I : make_filter_range(Kernel.Body, isIntegerDivision))
    if (StringRef Divisor = I.Operands.back();
        !All.contains(&I) && !I.IsGuarded && Values.contains(Divisor) &&
        Folded.contains(Flow.definitionsOf(Divisor).front()))
      All[&I] = divideByConstant(I, Values.lookup(Divisor));
  return All;
}

ptx::Replacements ConstantFolder::run(const ptx::Module &M) {
  if (Reads.empty() || Flow.mayReorderExchange())
    return {};
  // A callee may do anything with what it is given.
  if (any_of(Kernel.Body, [&](const Instruction &I) {
        const ptx::Function *Callee =
            I.is({"call"}) ? M.find(calleeOf(I)) : nullptr;
        return Callee && !Callee->Brace.empty();
      })) {
    SmallVector<StringRef> Passed;
    for (const Instruction &I : Kernel.Body)
      if (I.is({"st"}) && I.has({"param"}))
        append_range(Passed, I.sources());
    hide(Passed);
  }
  auto Approximated = [&] {
    return Flow.knowableApproximations(
        [&](const Instruction &I) { return Reads.contains(&I); });
  };
  hide(Approximated());
  // A constant count of rounds could reveal a loop's variable.
  if (!Approximated().empty())
    return {};
  do
    propagate();
  while (hide(unsafeDivisors()) || hide(stepsOfOpenLoops()));
  return spell();
}

ptx::Replacements ptx::foldConstants(const Module &M, const Function &Kernel,
                                     const LaunchFacts &Facts) {
  return ConstantFolder(Kernel, Facts).run(M);
}
