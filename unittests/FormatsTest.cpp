//===- FormatsTest.cpp - What is printed reads back the same --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Arch/Formats.h"
#include "subarch/Arch/Names.h"
#include "subarch/Arch/Products.h"
#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>
#include <random>
#include <set>

using namespace llvm;
using namespace subarch;

static std::set<std::string> imagesOf(const TargetList &Targets, bool AddPTX) {
  std::set<std::string> Images;
  for (Target T : Targets) {
    T.PTX |= AddPTX && T.Processor->isNVIDIA();
    for (const std::string &Name : T.imageNames())
      Images.insert(Name);
  }
  return Images;
}

TEST(Formats, RoundTrip) {
  std::mt19937 Random(2);
  for (StringRef Format : toolFormats()) {
    unsigned Printed = 0;
    for (int Round = 0; Round < 1500; ++Round) {
      TargetList Targets;
      for (unsigned Left = Random() % 3 + 1; Left; --Left) {
        Target T{&allArchs()[Random() % allArchs().size()]};
        T.PTX = T.Processor->isNVIDIA() && Random() % 2;
        if (T.PTX)
          T.Code = Random() % 2;
        if (T.Processor->AMD.HasXNACK && Random() % 2)
          T.XNACK = Random() % 2;
        if (T.Processor->AMD.HasSRAMECC && Random() % 2)
          T.SRAMECC = Random() % 2;
        Targets.add(T);
      }
      std::optional<std::string> Text =
          expectedToOptional(formatTargets(Targets, Format));
      if (!Text)
        continue;
      ++Printed;
      Expected<TargetList> Again = parseTargets(*Text);
      ASSERT_TRUE(bool(Again)) << *Text << ": " << toString(Again.takeError());
      ASSERT_EQ(imagesOf(*Again, false),
                imagesOf(Targets, Format == "kokkos" || Format == "spack"))
          << *Text;
    }
    EXPECT_GT(Printed, 50U) << Format.str();
  }
}

TEST(Products, EveryRowIsFoundInAnyCaseAndSpacing) {
  for (const Product &P : allProducts()) {
    for (StringRef Name : split(P.Archs, ','))
      EXPECT_TRUE(P.Archs.empty() || findArch(Name)) << P.Name.str();
    std::string Squeezed = join(split(P.Name.upper(), ' '), "");
    for (const std::string &Name :
         {P.Name.str(), Squeezed,
          (vendorName(P.Maker) + "  " + P.Name).str()}) {
      EXPECT_TRUE(is_contained(findProducts(Name), &P)) << Name;
      Expected<Target> T = parseTarget(Name);
      std::string Answer = T ? T->name() : toString(T.takeError());
      EXPECT_TRUE(StringRef(Answer).contains(P.Archs.split(',').first))
          << Name << ": " << Answer;
    }
  }
}
