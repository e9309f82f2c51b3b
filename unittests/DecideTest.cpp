//===- DecideTest.cpp - Tests of plans and their revision -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Decide/Decide.h"
#include "subarch/Decide/Compare.h"
#include "subarch/Decide/Findings.h"
#include "subarch/Model/Exchange.h"
#include "llvm/Support/FileUtilities.h"
#include <gtest/gtest.h>

using namespace llvm;
using namespace subarch;

static Resources code(uint32_t Registers, uint32_t SpillBytes = 0,
                      uint32_t Bytes = 1000) {
  return {Registers, SpillBytes, 0, Bytes, 0, 0, /*KnowsSpills=*/true};
}

namespace {

/// One kernel, "k", which reads its block's size and is launched with 256.
class Decide : public testing::Test {
protected:
  Decide() {
    Entry.Name = "k";
    Entry.FromHost = Entry.Proved = Entry.IsDefined = true;
    Entry.Launches = {{{"k.cu", 3, 1},
                       exactShape({256, 1, 1}),
                       exactShape({4, 1, 1}),
                       {0, 0}}};
    Kernel.Name = "k";
    Kernel.FromHost = {&Entry};
    Kernel.Reads = {{Quantity::BlockSize}};
  }

  void proposeCopy() {
    Entry.Proved = false;
    Entry.Cause = Obstacle::Exported;
    Entry.Copies = {{"copy", Entry.Launches.front().facts()}};
  }

  /// Adds a target whose first build gave \p Code.
  TargetState &build(StringRef Name, const ResourceMap &Code) {
    Kernel.Processor = findArch(Name);
    Kernel.Known = LaunchFacts::forArch(*Kernel.Processor);
    TargetState &T = Targets.emplace_back(TargetState{
        Name.str(), planTarget({{Kernel}}, {true}), {true, true, Code}});
    pretendToBuild(T);
    return T;
  }

  static void pretendToBuild(TargetState &T) {
    for (KernelPlan &K : T.Current.Kernels) {
      K.Code = {100, 0};
      for (CopyPlan &C : K.Copies)
        C.Built = C.Cause ? std::nullopt : std::optional(BuiltCopy{{90, 0}});
    }
  }

  KernelPlan &plan(size_t Target = 0) {
    return Targets[Target].Current.Kernels.front();
  }
  CopyPlan &copy(size_t Target = 0) { return plan(Target).Copies.front(); }

  KernelEntry Entry;
  DeviceKernel Kernel;
  std::vector<TargetState> Targets;
};

} // namespace

TEST_F(Decide, AHarmlessProofNeedsOneBuild) {
  TargetState &T = build("sm_90", {{"k", code(32)}});
  EXPECT_EQ(formatShape(plan().Facts.Block), "256,1,1");
  EXPECT_TRUE(trialFor(T).Kernels.empty());
  EXPECT_TRUE(revise(Targets).empty());
  EXPECT_TRUE(plan().isProved());
}

TEST_F(Decide, DeviceCodeCanCancelAProof) {
  Kernel.IsAddressTaken = true;
  build("sm_90", {});
  EXPECT_FALSE(plan().isProved());
  EXPECT_EQ(plan().Cause.Kind, Obstacle::DeviceAddress);
}

TEST_F(Decide, AProofGoesOnlyIfItAddsSpills) {
  TargetState &T = build("sm_90", {{"k", code(64, 16)}});
  Plan Trial = trialFor(T);
  ASSERT_EQ(Trial.Kernels.size(), 1U);
  EXPECT_FALSE(Trial.Kernels.front().isProved());
  T.Unproved.Kernels = {{"k", code(64, 16)}};
  EXPECT_TRUE(revise(Targets).empty());
  T.Unproved.Kernels = {{"k", code(72)}};
  EXPECT_EQ(revise(Targets).size(), 1U);
  EXPECT_EQ(plan().Cause.Kind, Obstacle::Spills);
  EXPECT_TRUE(plan().Facts == plan().Known);
  EXPECT_TRUE(revise(Targets).empty());
}

TEST_F(Decide, AFailureIsBlamedOnAProofOnce) {
  build("sm_90", {}).Built.Compiles = false;
  EXPECT_EQ(revise(Targets).size(), 1U);
  EXPECT_EQ(plan().Cause.Kind, Obstacle::DoesNotCompile);
  EXPECT_TRUE(revise(Targets).empty());
}

TEST_F(Decide, OneTargetCanRefuseAPrivateStub) {
  Entry.NeedsPrivateStub = true;
  build("sm_80", {{"k", code(32)}});
  Kernel.Code.Kinds = Effects::UsesClusters;
  build("sm_90", {{"k", code(32)}});
  EXPECT_EQ(revise(Targets), std::vector{&Targets.front()});
  EXPECT_EQ(plan().Cause.cause(), "it cannot have one on sm_90");
  EXPECT_FALSE(agree(Targets).Kernels.front().NeedsPrivateStub);
}

TEST_F(Decide, TheGuardTestsWhatAnyTargetAssumes) {
  proposeCopy();
  build("sm_80", {{"k", code(32)}, {"copy", code(24)}});
  build("sm_90", {{"k", code(32)}, {"copy", code(24)}});
  copy(1).Built->Assumed.narrow({LaunchValue::Integer, 0, 0, 32}, {1, 9});
  EXPECT_TRUE(revise(Targets).empty());
  LaunchFacts Guard = agree(Targets).Kernels.front().Copies.at(0).Guard;
  EXPECT_EQ(formatShape(Guard.Block), "256,1,1");
  EXPECT_EQ(formatRanges(Guard.Arguments), "0:i32=1..9");
}

TEST_F(Decide, ACopyThatHarmsOneTargetRunsOnNone) {
  proposeCopy();
  build("sm_80", {{"k", code(32)}, {"copy", code(32)}});
  build("sm_90", {{"k", code(32)}, {"copy", code(128)}});
  // Only the small image is worth building again.
  plan(0).Code.Size = 100000;
  EXPECT_EQ(revise(Targets), std::vector{&Targets.back()});
  EXPECT_EQ(copy(0).Cause.Kind, Obstacle::OtherTarget);
  EXPECT_EQ(copy(1).Cause.Kind, Obstacle::FewerResident);
  EXPECT_TRUE(agree(Targets).Kernels.front().Copies.empty());
}

TEST_F(Decide, AGainlessCopyIsMadeIfOnlyItCanLaunch) {
  Entry.Launches.front().Block = exactShape({1024, 1, 1});
  Kernel.Reads.clear();
  proposeCopy();
  build("sm_80", {{"k", code(32)}});
  EXPECT_TRUE(revise(Targets).empty());
  EXPECT_EQ(copy().Cause.Kind, Obstacle::NoGain);
  build("sm_90", {{"k", code(128)}});
  EXPECT_EQ(revise(Targets).size(), 2U);
  EXPECT_FALSE(copy(0).Cause || copy(1).Cause);
}

TEST_F(Decide, TargetsThatDivideDifferentlyPassNoDivisors) {
  proposeCopy();
  build("sm_80", {{"k", code(32)}, {"copy", code(32)}});
  build("sm_90", {{"k", code(32)}, {"copy", code(32)}});
  copy(1).Built->Divisors = {{Polynomial::parse("grid.x"), 32}};
  EXPECT_EQ(revise(Targets), std::vector{&Targets.back()});
  EXPECT_FALSE(copy(0).MayDivide || copy(1).MayDivide);
}

TEST_F(Decide, ACopyOnTrialMustBeCheaper) {
  proposeCopy();
  build("sm_90", {});
  copy().IsOnTrial = true;
  dropWorthlessCopies(Targets.front().Current);
  EXPECT_FALSE(copy().Cause);
  copy().Built->Code.Size = 99;
  dropWorthlessCopies(Targets.front().Current);
  EXPECT_EQ(copy().Cause.Kind, Obstacle::NoGain);
}

TEST_F(Decide, RegistersCanForbidALaunch) {
  Entry.Launches.front().Block = exactShape({1024, 1, 1});
  Entry.Proved = false;
  SourceRecord Record{"k.cu",
                      "",
                      {"sm_90"},
                      {Entry},
                      summarize(build("sm_90", {{"k", code(128)}}))};
  Project P(Record, /*IsWhole=*/false);
  std::vector<Finding> Found =
      findFailingLaunches(P, [](auto &&...) { return false; });
  ASSERT_EQ(Found.size(), 1U);
  EXPECT_EQ(Found.front().Failure.Kind, LaunchFailure::Registers);
  EXPECT_TRUE(findFailingLaunches(P, [](auto &&...) { return true; }).empty());
}

TEST_F(Decide, APlanSurvivesItsFile) {
  proposeCopy();
  build("sm_90", {});
  SmallString<128> Path;
  ASSERT_FALSE(sys::fs::createTemporaryFile("plan", "json", Path));
  FileRemover Remover(Path);
  Plan Read;
  cantFail(writeValue(Path, Targets.front().Current));
  cantFail(readValue(Path, Read));
  EXPECT_TRUE(Read.Kernels.at(0).Cause == plan().Cause);
  EXPECT_TRUE(Read.Kernels.at(0).Copies.at(0).Facts == copy().Facts);
  EXPECT_EQ(Read.Kernels.at(0).Copies.at(0).Built->Code.Size, 90U);
}

TEST(Compare, WhatIsHarmDependsOnTheStakes) {
  auto Harm = [](const Resources &Old, const Resources &New, const Stakes &At) {
    return compareBuilds("sm_90", Old, New, At).Harm;
  };
  std::vector<Stakes::Launch> Small = {{Interval::exactly(256)}},
                              Large = {{Interval::exactly(1024)}};
  EXPECT_EQ(Harm(code(32), code(64), {Small, Stakes::Free}), Obstacle::None);
  EXPECT_EQ(Harm(code(32), code(64), {Small, Stakes::Traded}),
            Obstacle::FewerResident);
  EXPECT_EQ(Harm(code(32, 8), code(64), {Small, Stakes::Traded}),
            Obstacle::None);
  EXPECT_EQ(Harm(code(32, 8), code(64), {Small, Stakes::Fixed}),
            Obstacle::FewerResident);
  EXPECT_EQ(Harm(code(128), code(64, 8), {Small}), Obstacle::Spills);
  EXPECT_EQ(Harm(code(128), code(64, 8), {Large}), Obstacle::None);
  EXPECT_EQ(Harm(code(32), code(32, 0, 1082), {Small, Stakes::Free, 105}),
            Obstacle::None);
  EXPECT_EQ(Harm(code(32), code(32, 0, 1083), {Small, Stakes::Free, 105}),
            Obstacle::Grows);
}
