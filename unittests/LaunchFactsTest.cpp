//===- LaunchFactsTest.cpp - Tests of the algebra of facts ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/LaunchFacts.h"
#include <gtest/gtest.h>
#include <random>

using namespace subarch;

static LaunchFacts block(Dim3 Sizes) {
  LaunchFacts Facts;
  Facts.Block = exactShape(Sizes);
  Facts.intersect({});
  return Facts;
}

static bool admits(const LaunchFacts &Facts, const Dim3 &Block) {
  return Facts.Threads.contains(volume(Block)) &&
         std::equal(Facts.Block.begin(), Facts.Block.end(), Block.begin(),
                    std::mem_fn(&Interval::contains));
}

TEST(LaunchFacts, JoinKeepsTheThreadCount) {
  LaunchFacts Facts = block({1024, 1, 1});
  Facts.join(block({1, 1024, 1}));
  EXPECT_EQ(formatShape(Facts.Block), "1..1024,1..1024,1");
  EXPECT_EQ(Facts.Threads.str(), "1024");
}

TEST(LaunchFacts, ThreadCountNarrowsTheAxes) {
  LaunchFacts Facts;
  Facts.Threads.Max = 100;
  Facts.Block[0].Min = 32;
  Facts.limitTo(*findArch("sm_80"));
  EXPECT_EQ(formatShape(Facts.Block), "32..100,1..3,1..3");
}

TEST(LaunchFacts, AMDCountsTheGridInWorkItems) {
  LaunchFacts Partial = block({256, 1, 1}), Whole = Partial;
  Whole.Uniform = true;
  Partial.limitTo(*findArch("gfx90a"));
  Whole.limitTo(*findArch("gfx90a"));
  EXPECT_EQ(Partial.Grid[0].Max, 1U << 24);
  EXPECT_EQ(Whole.Grid[0].Max, (1U << 24) - 1);
}

TEST(LaunchFacts, HugeBlocksDoNotWrapIntoLegalOnes) {
  EXPECT_EQ(findBrokenLimit(block({65536, 65536, 1}), *findArch("sm_80")),
            "a block of 4294967295 threads exceeds the limit of 1024 on sm_80");
}

TEST(LaunchFacts, IntersectionIsExactAndJoinIsSound) {
  std::mt19937 Random(1);
  auto Range = [&](uint32_t Most) {
    uint32_t A = Random() % Most + 1, B = Random() % Most + 1;
    return Interval{std::min(A, B), std::max(A, B)};
  };
  auto Make = [&] {
    return LaunchFacts{{Range(6), Range(6), Range(6)}, Shape(), Range(100)};
  };
  for (int Round = 0; Round < 2000; ++Round) {
    LaunchFacts A = Make(), B = Make(), Both = A, Either = A;
    Both.intersect(B);
    Either.join(B);
    for (uint32_t N = 0; N < 6 * 6 * 6; ++N) {
      Dim3 Block = {N % 6 + 1, N / 6 % 6 + 1, N / 36 + 1};
      bool InA = admits(A, Block), InB = admits(B, Block);
      ASSERT_EQ(admits(Both, Block), InA && InB);
      ASSERT_TRUE(admits(Either, Block) || !(InA || InB));
    }
  }
}

TEST(LaunchFacts, TextKeepsEveryKindThatFolds) {
  LaunchFacts Facts = block({16, 8, 1});
  Facts.Grid[0] = {2, 100};
  Facts.Uniform = true;
  Facts.Cluster = {2, 1, 1};
  Facts.narrow({LaunchValue::Integer, 1, 0, 32}, ValueRange::exactly(-5));
  Facts.Origins = FromSource | FromGuard;
  EXPECT_TRUE(LaunchFacts::fromText(Facts.toText()) == Facts);
  EXPECT_EQ(Facts.describe(),
            "block 16,8,1, grid 2..100,1..4294967295,1..4294967295, cluster "
            "2,1,1, arguments 1:i32=-5");
}

TEST(LaunchFacts, EachKindFoldsWithoutABoundOnTheBlock) {
  LaunchFacts Facts;
  Facts.Grid[0] = Interval::exactly(6);
  Facts.Cluster = {2, 1, 1};
  Facts.narrow({LaunchValue::Integer, 0, 0, 32}, ValueRange::exactly(7));
  KnownValues Known = Facts.fold();
  EXPECT_EQ(Known[{Quantity::BlockID}]->str(), "0..5");
  EXPECT_EQ(Known[{Quantity::ClusterSize}]->str(), "2");
  EXPECT_EQ(formatRanges(Known.Arguments), "0:i32=7");
  EXPECT_FALSE(Facts.saysSame({{}, Facts.Grid}));
}
