//===- PTXFoldingTest.cpp - Folded PTX computes the same ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Seeded random kernels run before and after their constants are put in.
//
//===----------------------------------------------------------------------===//

#include "subarch/PTX/Kernels.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;
using namespace subarch;

namespace {

/// Runs straight-line PTX in the host's own arithmetic.
struct Machine {
  void run(const ptx::Function &Kernel) {
    for (const ptx::Instruction &I : Kernel.Body)
      Registers[I.result().str()] =
          fit(step(I), I.result().starts_with("%rd") ? "u64" : "u32");
  }

  std::map<std::string, uint64_t> Registers;

private:
  using Wide = __int128;

  static unsigned bitsOf(StringRef Type) {
    return std::stoi(Type.substr(1).str());
  }
  static Wide fit(Wide N, StringRef Type) {
    Wide Range = Wide(1) << bitsOf(Type);
    N &= Range - 1;
    return Type.front() == 's' && N >= Range / 2 ? N - Range : N;
  }
  Wide source(const ptx::Instruction &I, size_t Index, StringRef Type) const {
    std::string Text = I.sources()[Index].str();
    return fit(isDigit(Text.back()) && Text.front() != '%' ? std::stoull(Text)
                                                           : Registers.at(Text),
               Type);
  }
  Wide step(const ptx::Instruction &I) const;
};

} // namespace

Machine::Wide Machine::step(const ptx::Instruction &I) const {
  auto [Name, Type] = I.Opcode.rsplit('.');
  Wide A = source(I, 0, Type);
  if (Name.consume_front("cvt."))
    return fit(A, Name);
  if (I.sources().size() == 1)
    return Name == "not"                               ? ~A
           : Name == "neg" || (Name == "abs" && A < 0) ? -A
                                                       : A;
  Wide B = source(I, 1, Type);
  auto Product = Wide(__uint128_t(A) * __uint128_t(B));
  auto Amount = unsigned(std::min<Wide>(source(I, 1, "u32"), bitsOf(Type)));
  // The machine has its own answer to these, which no folding may guess.
  bool IsOpen = !B || B == -1;
  const std::map<StringRef, Wide> Results = {
      {"add", A + B},
      {"sub", A - B},
      {"and", A & B},
      {"or", A | B},
      {"xor", A ^ B},
      {"min", std::min(A, B)},
      {"max", std::max(A, B)},
      {"mul.lo", Product},
      {"mul.wide", Product},
      {"mul.hi", Product >> bitsOf(Type)},
      {"shl", Wide(__uint128_t(A) << Amount)},
      {"shr", A >> Amount},
      {"div", IsOpen ? 77 : A / B},
      {"rem", IsOpen ? 78 : A % B},
      {"setp.lt", A < B},
      {"setp.ge", A >= B},
      {"setp.eq", A == B}};
  if (Name == "selp")
    return source(I, 2, "u32") ? A : B;
  if (Name == "mad.lo")
    return Wide(__uint128_t(Product) + source(I, 2, Type));
  return Results.at(Name);
}

/// Mostly the values at which arithmetic has a corner.
static uint64_t drawValue(std::mt19937_64 &Random) {
  uint64_t Corner = uint64_t(1)
                    << std::array{0, 3, 5, 6, 31, 32, 63}[Random() % 7];
  uint64_t Near = Corner + Random() % 3 - 1;
  return std::array{Near, Near, -Near, uint64_t(Random())}[Random() % 4];
}

static std::string drawKernel(std::mt19937_64 &Random) {
  std::string Text =
      ".entry k(.param .u32 a, .param .u64 b, .param .u32 c) {\n"
      "ld.param.u32 %r0, [a]; ld.param.s32 %rd0, [a]; mov.u32 %r1, %ntid.x;\n"
      "ld.param.u64 %rd1, [b]; ld.param.u32 %r2, [c]; ld.param.s8 %rd2, [b];\n";
  std::array<unsigned, 2> Counts = {3, 3};
  auto Old = [&](bool Is64) {
    return (Is64 ? "%rd" : "%r") + utostr(Random() % Counts[Is64]);
  };
  auto Pick = [&](ArrayRef<StringRef> List) {
    return List[Random() % List.size()];
  };
  for (unsigned Step = 0; Step < 12; ++Step) {
    bool Is64 = Random() % 2, Gives64 = Is64;
    std::string Type = Pick({".s", ".u"}).str() + (Is64 ? "64" : "32"),
                Name = Pick({"add",    "sub", "and",    "or",     "xor",
                             "min",    "max", "mul.lo", "mul.hi", "mul.wide",
                             "mad.lo", "shl", "shr",    "div",    "rem",
                             "neg",    "not", "abs",    "cvt",    "selp"})
                           .str(),
                Sources = Old(Is64),
                Second = Random() % 4 ? Old(Is64) : utostr(drawValue(Random));
    if (Name == "cvt") {
      Name += Pick({".s8", ".u8", ".s16", ".u16", ".s32", ".u32"});
      Gives64 = Random() % 2;
    } else if (Name == "abs") {
      Type[1] = 's';
    } else if (Name == "mul.wide") {
      Type = Type.substr(0, 2) + "32";
      Sources = Old(false) + ", " + Old(false);
      Gives64 = true;
    } else if (Name == "shl" || Name == "shr") {
      Sources += ", " + Old(false);
    } else if (Name != "neg" && Name != "not") {
      Sources += ", " + Second;
    }
    if (Name == "mad.lo")
      Sources += ", " + Old(Is64);
    if (Name == "selp") {
      Text += formatv("setp.{0}{1} %p{2}, {3};\n", Pick({"lt", "ge", "eq"}),
                      Type, Step, Sources);
      Sources += ", %p" + utostr(Step);
    }
    Text += formatv("{0}{1} {2}{3}, {4};\n", Name, Type, Gives64 ? "%rd" : "%r",
                    Counts[Gives64]++, Sources);
  }
  return Text + "}\n";
}

TEST(PTXFolding, DividesByAnyConstant) {
  std::mt19937_64 Random(1);
  for (unsigned Round = 0; Round < 4000; ++Round) {
    unsigned Bits = Random() % 2 ? 64 : 32;
    std::string Text =
        formatv(".entry k(.param .u{0} a) {{ ld.param.u{0} {1}0, [a];"
                "div.s{0} {1}2, {1}1, {1}0; div.u{0} {1}3, {1}1, {1}0;"
                "rem.s{0} {1}4, {1}1, {1}0; rem.u{0} {1}1, {1}1, {1}0; }",
                Bits, Bits == 64 ? "%rd" : "%r");
    ptx::Module Old = cantFail(ptx::Module::read(Text));
    int64_t Divisor =
        SignExtend64(drawValue(Random) >> Random() % 2 * 40, Bits);
    ptx::KernelEdit Edit{Old.find("k")};
    Edit.Facts.narrow({LaunchValue::Integer, 0, 0, Bits},
                      ValueRange::exactly(Divisor));
    ptx::Module New = cantFail(ptx::Module::read(rewrite(Old, Edit)));
    ASSERT_EQ(New.text().contains("div"), !Divisor || Divisor == -1);

    for (unsigned Try = 0; Try < 8; ++Try) {
      uint64_t N =
          Try % 2 ? drawValue(Random) : Random() % 99 * Divisor - Try / 4;
      Machine Before, After;
      Before.Registers =
          After.Registers = {{"[a]", Divisor}, {"%r1", N}, {"%rd1", N}};
      Before.run(*Old.find("k"));
      After.run(*New.find("k"));
      for (const auto &[Name, Value] : Before.Registers)
        ASSERT_EQ(Value, After.Registers[Name]) << N << New.text().str();
    }
  }
}

TEST(PTXFolding, ComputesWhatTheOriginalDoes) {
  unsigned Folded = 0;
  for (unsigned Seed = 0; Seed < 3000; ++Seed) {
    std::mt19937_64 Random(Seed);
    ptx::Module Old = cantFail(ptx::Module::read(drawKernel(Random)));
    uint64_t A = drawValue(Random), B = drawValue(Random);
    ptx::KernelEdit Edit{Old.find("k"), {}, {exactShape({96, 1, 1})}};
    Edit.Facts.narrow({LaunchValue::Integer, 0, 0, 32},
                      ValueRange::exactly(int32_t(A)));
    Edit.Facts.narrow({LaunchValue::Integer, 1, 0, 64},
                      ValueRange::exactly(int64_t(B)));
    Edit.Copy = "copy";
    ptx::Module New = cantFail(ptx::Module::read(rewrite(Old, Edit)));

    Machine Before, After;
    Before.Registers = After.Registers = {
        {"[a]", A}, {"[b]", B}, {"[c]", drawValue(Random)}, {"%ntid.x", 96}};
    Before.run(*Old.find("k"));
    After.run(*New.find("copy"));
    for (const auto &[Name, Value] : Before.Registers)
      ASSERT_EQ(Value, After.Registers[Name]) << Name << New.text().str();
    Folded += count_if(drop_begin(New.find("copy")->Body, 6),
                       [](const ptx::Instruction &I) { return I.is({"mov"}); });
  }
  EXPECT_GT(Folded, 10000U);
}
