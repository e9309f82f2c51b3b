//===- LaunchTest.cpp - Tests a launch against a copy's facts -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LaunchTest.h"
#include "KernelHooks.h"
#include "Transforms/Reciprocal.h"

using namespace llvm;
using namespace subarch;

namespace {

/// It needs a case for each kind of fact, since a copy that assumed an untested
/// one would be wrong.
class LaunchTest {
public:
  LaunchTest(IRBuilder<> &B, const StubBody &Stub)
      : All(B.getTrue()), B(B), Stub(Stub) {}

  void operator()(const SizeFacts &Facts) {
    Function &Hook = *B.GetInsertBlock()->getParent();
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      require(
          createContains(B, Facts.Block[Axis], Hook.getArg(BlockSizes + Axis)));
      require(
          createContains(B, Facts.Grid[Axis], Hook.getArg(GridSizes + Axis)));
    }
  }
  void operator()(const ArgumentFacts &Facts) {
    for (const auto &[Argument, Range] : Facts.Arguments)
      require(Range.isEmpty() ? B.getFalse()
                              : createContains(B, Range, read(Argument)));
  }
  void operator()(const ConditionFacts &Facts) {
    for (const Polynomial &Condition : Facts.Conditions)
      require(B.CreateIsNotNeg(evaluate(Condition)));
  }
  /// A kernel with clusters gets no copy, and hints are true of any launch.
  void operator()(const ClusterFacts &) {}
  void operator()(const ResidencyFacts &) {}

  /// The test fails if this overflows 64 bits.
  Value *evaluate(const Polynomial &P);
  void require(Value *Condition) { All = B.CreateAnd(All, Condition); }

  Value *All;

private:
  Value *read(const LaunchValue &V);
  Value *checked(Intrinsic::ID Operation, Value *Left, Value *Right);

  IRBuilder<> &B;
  const StubBody &Stub;
  std::map<LaunchValue, Value *> Reads;
};

} // namespace

Value *LaunchTest::read(const LaunchValue &V) {
  if (V.isArgument() && none_of(Stub.Values, [&](const StubValue &Known) {
        return Known.Value == V;
      })) {
    require(B.getFalse());
    return B.getInt64(0);
  }
  Value *&Read = Reads[V];
  return Read ? Read : Read = createLaunchValue(B, V);
}

Value *LaunchTest::checked(Intrinsic::ID Operation, Value *Left, Value *Right) {
  Value *Result = B.CreateBinaryIntrinsic(Operation, Left, Right);
  require(B.CreateNot(B.CreateExtractValue(Result, 1)));
  return B.CreateExtractValue(Result, 0);
}

Value *LaunchTest::evaluate(const Polynomial &P) {
  Value *Sum = B.getInt64(0);
  for (const auto &[Factors, Coefficient] : P.terms()) {
    Value *Term = B.getInt64(Coefficient);
    for (const LaunchValue &V : Factors)
      Term = checked(Intrinsic::smul_with_overflow, read(V), Term);
    Sum = checked(Intrinsic::sadd_with_overflow, Term, Sum);
  }
  return Sum;
}

Value *subarch::createLaunchTest(IRBuilder<> &B, const StubBody &Stub,
                                 const CopyPlan &Copy) {
  LaunchTest Test(B, Stub);
  LaunchFacts::forEachKind(std::ref(Test), Copy.Guard);
  if (Copy.Built)
    for (const Polynomial &P : Copy.Built->Merged.Multiples)
      Test.require(B.CreateIsNull(
          B.CreateAnd(Test.evaluate(P), Copy.Built->Merged.Count - 1)));
  return Test.All;
}

void subarch::createCopyLaunch(IRBuilder<> &B, const StubBody &Stub,
                               const BuiltCopy &Copy, Value *Scratch) {
  Function &Hook = *B.GetInsertBlock()->getParent();
  auto Word = [&](size_t Index) {
    return B.CreateConstGEP1_64(B.getInt64Ty(), Scratch, Index);
  };
  SmallVector<Value *> More;
  if (uint32_t Count = Copy.Merged.Count; Count > 1) {
    Value *Blocks = More.emplace_back(Hook.getArg(GridSizes));
    B.CreateStore(B.CreateUDiv(B.CreateAdd(Blocks, B.getInt32(Count - 1)),
                               B.getInt32(Count)),
                  Word(ScratchGrid));
  }
  // The copy's facts say that each divisor fits its type, so no wrap matters.
  LaunchTest Reader(B, Stub);
  for (const Divisor &D : Copy.Divisors) {
    Reciprocal R = createReciprocal(
        B, B.CreateTrunc(Reader.evaluate(D.Value), B.getIntNTy(D.Bits)),
        D.Form);
    More.append({R.Multiplier, R.Shift});
  }
  if (More.empty())
    return;

  // One at a time, since a wider load would wait for the stores to the array.
  Value *Arguments = Hook.getArg(SharedSize + 1);
  for (unsigned I = 0; I < Stub.ParameterCount; ++I)
    B.CreateStore(B.CreateLoad(B.getPtrTy(),
                               B.CreateConstGEP1_32(B.getPtrTy(), Arguments, I),
                               true),
                  Word(ScratchArray + I));
  size_t Pointers = ScratchArray + Stub.ParameterCount,
         Values = LaunchScratchWords;
  for (Value *Argument : More) {
    Value *Slot = Word(--Values);
    B.CreateStore(Argument, Slot);
    B.CreateStore(Slot, Word(Pointers++));
  }
  assert(Pointers <= Values && "the device job allows no more parameters");
  B.CreateStore(Word(ScratchArray), Word(ScratchArguments));
}
