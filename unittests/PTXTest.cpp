//===- PTXTest.cpp - Reading and editing PTX ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/PTX/Kernels.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace subarch;

static ptx::Module moduleWith(const Twine &Body, const Twine &Before = "") {
  return cantFail(ptx::Module::read(
      (".version 9.0\n.target sm_90\n" + Before +
       ".entry k(.param .u64 a, .param .u64 b)\n.maxntid 256, 1, 1\n{\n" +
       Body + "\n}\n")
          .str()));
}

/// The text once a block of 64 threads is known.
static std::string withBlock(const Twine &Body) {
  ptx::Module M = moduleWith(Body);
  ptx::KernelEdit Edit{M.find("k"), {}, {exactShape({64, 1, 1})}};
  Edit.Directives.Values[PTXDirectives::Block] = {64, 1, 1};
  return rewrite(M, Edit);
}

static bool folds(const Twine &Rest) {
  return !StringRef(withBlock("mov.u32 %r1, %ntid.x;" + Rest))
              .contains("%ntid");
}

static bool waits(const Twine &Body, const Twine &Before = "") {
  ptx::Module M = moduleWith(Body, Before);
  DeviceKernel K;
  readKernel(M, *M.find("k"), false, K);
  return K.Code.has(Effects::Waits);
}

TEST(PTX, EditsOnlyTheDirectivesAndTheReads) {
  EXPECT_EQ(withBlock("// mov.u32 %r1, %ntid.x;\n@!%p mov.u32 %r1, %tid.y; "
                      "mov.u32 %r2, %tid.x;"),
            ".version 9.0\n.target sm_90\n"
            ".entry k(.param .u64 a, .param .u64 b)\n\n\n.reqntid 64, 1, 1\n{\n"
            "// mov.u32 %r1, %ntid.x;\n@!%p mov.u32 \t%r1, 0; "
            "mov.u32 %r2, %tid.x;\n}\n");
}

TEST(PTX, RefusesWhatItCannotRead) {
  for (StringRef Text : {".novel x;", ".entry k() { ret;", "#include <x>\n",
                         ".entry k() .maxntid N { }"})
    EXPECT_TRUE(errorToBool(ptx::Module::read(Text).takeError())) << Text.str();
  EXPECT_EQ(cantFail(ptx::Module::read(".entry k() .novel 3 { }"))
                .find("k")
                ->UnknownDirective,
            ".novel");
}

TEST(PTX, NoConstantReachesAnApproximation) {
  EXPECT_FALSE(folds("cvt.rn.f32.u32 %f1, %r1; rsqrt.approx.f32 %f2, %f1;"));
  EXPECT_TRUE(folds("ld.global.f32 %f1, [%r1]; rsqrt.approx.f32 %f2, %f1;"));
}

TEST(PTX, NoDivisorBecomesZero) {
  EXPECT_TRUE(folds("div.u32 %r3, %r9, %r1;"));
  EXPECT_TRUE(folds("shr.u32 %r2, %r1, 6; div.u32 %r3, %r9, %r2;"));
  EXPECT_FALSE(folds("sub.s32 %r2, 63, %r1; div.s32 %r3, %r9, %r2;"));
  EXPECT_FALSE(folds("shr.u32 %r2, %r1, 7; div.u32 %r3, %r9, %r2;"));
}

TEST(PTX, LanesInStepKeepTheirOrder) {
  StringRef Round = "L: add.s32 %r3, %r2, %r1; ld.shared.u32 %r4, [%r3];"
                    "st.shared.u32 [%r2], %r4;";
  EXPECT_FALSE(folds(Round + "@%p bra L;"));
  EXPECT_TRUE(folds(Round + "bar.sync 0; @%p bra L;"));
}

TEST(PTX, AnOpenLoopKeepsItsStep) {
  StringRef Round = "L: add.s32 %r2, %r2, %r1; setp.lt.s32 %p1, %r2, ";
  EXPECT_FALSE(folds(Round + "%r9; @%p1 bra L;"));
  EXPECT_TRUE(folds(Round + "512; @%p1 bra L;"));
}

TEST(PTX, FindsWaits) {
  EXPECT_TRUE(waits("L: ld.volatile.global.u32 %r1, [%rd1]; @%p bra L;"));
  EXPECT_FALSE(waits("L: ld.volatile.shared.u32 %r1, [%rd1]; @%p bra L;"));
  EXPECT_FALSE(waits("L: atom.global.add.u32 %r1, [%rd1], 1; @%p bra L;"));
  EXPECT_TRUE(waits("L: atom.global.cas.b32 %r1, [%rd1], 0, 1;"
                    "setp.ne.u32 %p, %r1, 0; @%p bra L;"));
  EXPECT_TRUE(waits("L: call.uni f, (); @%p bra L;",
                    ".func f() { nanosleep.u32 9; ret; }\n"));
}

TEST(PTX, FindsAddressesOfKernels) {
  EXPECT_TRUE(
      moduleWith("", ".global .u64 t[1] = {k};\n").Mentioned.contains("k"));
  EXPECT_FALSE(moduleWith("ld.param.u64 %rd1, [a];").Mentioned.contains("k"));
}
