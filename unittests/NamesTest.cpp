//===- NamesTest.cpp - Tests of names and the table -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Arch/Names.h"
#include "Arch/Names/Dialects.h"
#include "subarch/Arch/Formats.h"
#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>

using namespace llvm;
using namespace subarch;

static std::string namesOf(const TargetList &Targets) {
  return join(map_range(Targets, [](const Target &T) { return T.name(); }),
              " ");
}

static std::string resolve(StringRef Names) {
  Expected<TargetList> Targets = parseTargets(Names);
  return Targets ? namesOf(*Targets) : toString(Targets.takeError());
}

TEST(Names, EveryRowResolvesToItself) {
  for (const Arch &A : allArchs())
    EXPECT_EQ(resolve(A.Name), A.Name);
  for (const ArchAlias &A : allAliases())
    EXPECT_EQ(resolve(A.Alias), A.Name);
}

/// How people and tools write \p A, right or wrong.
static std::vector<std::string> spellingsOf(const Arch &A) {
  std::string Number = A.Name.substr(3).str(), Dotted = Number, Thrice = Number;
  Dotted.insert(Dotted.size() - 1 - (A.NV.Suffix != 0), ".");
  Thrice.insert(Thrice.size() - 1, ".").insert(Thrice.size() - 3, ".");
  return {A.Name.str(), Number,         Number + "0", Dotted,
          Thrice,       A.Family.str(), "all"};
}

TEST(Names, NoDialectGivesTheOtherVendor) {
  for (const Dialect &D : allDialects())
    for (const Arch &A : allArchs())
      for (const std::string &Word : spellingsOf(A))
        for (const Target &T :
             expectedToOptional(parseTargets(D.Key.str() + "=" + Word))
                 .value_or(TargetList()))
          EXPECT_TRUE(D.allows(T.vendor())) << D.Key.str() << '=' << Word;
}

TEST(Names, EveryDialectReadsWhatIsWrittenForIt) {
  for (const Dialect &D : allDialects())
    for (const Arch &A : allArchs())
      for (StringRef Format : {"cmake", "torch"}) {
        TargetList One;
        One.add({&A});
        std::optional<std::string> Text =
            expectedToOptional(formatTargets(One, Format));
        if (Text && D.allows(A.Maker) && !D.has(Dialect::Kokkos))
          EXPECT_EQ(resolve(D.Key.str() + "=" + *Text), A.Name) << D.Key.str();
      }
}

TEST(Names, ANumberOfATargetIsNoCard) {
  for (const Arch &A : allArchs()) {
    std::string Number =
        A.isNVIDIA() ? utostr(A.NV.Number * 10) : A.Name.substr(3).str();
    if (all_of(Number, isDigit))
      EXPECT_TRUE(StringRef(resolve(Number)).contains("may mean")) << Number;
  }
}

TEST(Names, ListsKeepTheirOrderAndLoseRepeats) {
  EXPECT_EQ(resolve(" gfx702;SM_50,\r\ngfx702, "), "gfx702 sm_50");
}

TEST(Names, FeaturesTakeCanonicalOrder) {
  EXPECT_EQ(resolve("gfx90a:xnack+:sramecc-"), "gfx90a:sramecc-:xnack+");
}

TEST(Names, RemovingAProcessorRemovesItsIDs) {
  TargetList All = cantFail(parseTargets("gfx90a:xnack+,gfx90a:xnack-,sm_80"));
  TargetList Some = All;
  Some.remove(cantFail(parseTargets("gfx90a:xnack-")));
  EXPECT_EQ(namesOf(Some), "gfx90a:xnack+ sm_80");
  All.remove(cantFail(parseTargets("gfx90a")));
  EXPECT_EQ(namesOf(All), "sm_80");
}

TEST(Table, NoRowIsWiderThanTheVendorsEnvelope) {
  for (const Arch &A : allArchs()) {
    const Arch &Any = anyArch(A.Maker);
    EXPECT_LE(A.MaxThreadsPerBlock, Any.MaxThreadsPerBlock);
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      EXPECT_LE(A.MaxBlock[Axis], Any.MaxBlock[Axis]);
      EXPECT_LE(A.MaxGrid[Axis], Any.MaxGrid[Axis]);
    }
  }
}

TEST(Table, GenericTargetsExist) {
  for (const Arch &A : allArchs())
    EXPECT_EQ(A.AMD.CoveredBy.empty(), !findArch(A.AMD.CoveredBy));
}
