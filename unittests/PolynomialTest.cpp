//===- PolynomialTest.cpp - Conditions and arguments ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/LaunchFacts.h"
#include "gtest/gtest.h"

using namespace subarch;

static const LaunchValue GridX{LaunchValue::Grid, 0},
    N{LaunchValue::Integer, 2, 0, 32}, Field{LaunchValue::Integer, 1, 8, 64},
    Pointer{LaunchValue::Misalignment, 0};

TEST(Polynomial, SurvivesItsText) {
  Polynomial P = (Polynomial(GridX) * 256 - N) * Field + 1;
  EXPECT_EQ(P.str(), "256*grid.x*1+8:i64 + 1 - 1+8:i64*2:i32");
  for (const Polynomial &Each : {P, 0 - P, Polynomial(), 0 - Polynomial(N)})
    EXPECT_TRUE(Polynomial::parse(Each.str()) == Each) << Each.str();
  for (const char *Bad : {"", "grid.w", "1 +", "2:i32 2:i32", "2:i65"})
    EXPECT_FALSE(Polynomial::parse(Bad).isKnown()) << Bad;
}

TEST(Polynomial, NeverWraps) {
  EXPECT_FALSE((Polynomial(INT64_MAX) + 1).isKnown());
  EXPECT_FALSE((Polynomial(N) * INT64_MAX * 2 * 0).isKnown());
  auto Full = [](const LaunchValue &V) { return V.fullRange(); };
  EXPECT_FALSE((Polynomial(Field) * Field * Field).isNonNegative(Full));
  EXPECT_TRUE((INT32_MAX - Polynomial(N)).isNonNegative(Full));
  EXPECT_FALSE((INT32_MAX - 1 - Polynomial(N)).isNonNegative(Full));
  EXPECT_FALSE(Polynomial::unknown().isNonNegative(Full));
}

TEST(ArgumentFacts, JoinKeepsWhatHoldsOfBoth) {
  LaunchFacts A, B;
  A.narrow(N, ValueRange::exactly(16));
  B.narrow(N, ValueRange::exactly(64));
  A.narrow(Pointer, ValueRange::exactly(0));
  for (LaunchFacts *Facts : {&A, &B}) {
    Facts->narrow(Field, {-1, 5});
    Facts->addCondition(Polynomial(GridX) * 256 - N);
  }
  A.addCondition(N - Polynomial(GridX));
  EXPECT_TRUE(LaunchFacts::fromText(A.toText()) == A);

  LaunchFacts Both = A;
  Both.intersect(B);
  EXPECT_TRUE(Both.isImpossible());
  A.join(B);
  EXPECT_EQ(A.describe(), "any block, arguments 1+8:i64=-1..5,2:i32=16..64, "
                          "256*grid.x >= 2:i32");
  A.join({});
  EXPECT_TRUE(A.saysSame({}));
}
