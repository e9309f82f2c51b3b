//===- Arithmetic.cpp - PTX's integer instructions ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arithmetic.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/DivisionByConstantInfo.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace subarch;
using ptx::IntegerType;

std::optional<IntegerType> IntegerType::named(StringRef Suffix) {
  unsigned Bits = 0;
  if (Suffix.substr(1).getAsInteger(10, Bits) ||
      !StringRef("usb").contains(Suffix.front()) ||
      !is_contained({8U, 16U, 32U, 64U}, Bits))
    return std::nullopt;
  return IntegerType{Bits, Suffix.front() == 's'};
}

unsigned ptx::widthByName(StringRef Register) {
  return StringSwitch<unsigned>(Register.rtrim("0123456789"))
      .Case("%p", 1)
      .Case("%rs", 16)
      .Case("%r", 32)
      .Case("%rd", 64)
      .Default(0);
}

bool ptx::isSafeDivisor(const Instruction &Division, uint64_t Divisor) {
  std::optional<IntegerType> T =
      IntegerType::named(Division.Opcode.rsplit('.').second);
  APInt N = APInt(64, Divisor).trunc(T ? T->Bits : 1);
  return T && !N.isZero() && !(T->IsSigned && N.isAllOnes());
}

std::string ptx::divideByConstant(const Instruction &Division,
                                  uint64_t Divisor) {
  IntegerType T = *IntegerType::named(Division.Opcode.rsplit('.').second);
  APInt D = APInt(64, Divisor).trunc(T.Bits);
  std::string N = Division.Operands[1].str(), Q = N,
              Stem = T.Bits == 64 ? "%rd_" : "%r_", Steps;
  unsigned Count = 0;
  auto Emit = [&](StringRef Name, ArrayRef<std::string> Sources) {
    Steps += formatv("\t{0}{1} {2}{3}, {4};\n", Name, T.Bits, Stem, Count,
                     join(Sources, ", "));
    return Stem + utostr(Count++);
  };
  auto Literal = [](const APInt &Number) {
    return utostr(Number.getZExtValue());
  };
  if (!T.IsSigned && D.isPowerOf2()) {
    Q = Emit("shr.u", {N, utostr(D.logBase2())});
  } else if (!T.IsSigned) {
    auto By = UnsignedDivisionByConstantInfo::get(D);
    Q = Emit("mul.hi.u",
             {Emit("shr.u", {N, utostr(By.PreShift)}), Literal(By.Magic)});
    if (By.IsAdd)
      Q = Emit("add.u", {Emit("shr.u", {Emit("sub.u", {N, Q}), "1"}), Q});
    Q = Emit("shr.u", {Q, utostr(By.PostShift)});
  } else if (D.isStrictlyPositive() && D.isPowerOf2()) {
    std::string Sign = Emit("shr.s", {N, utostr(T.Bits - 1)});
    Q = Emit("add.s", {N, Emit("and.b", {Sign, Literal(D - 1)})});
    Q = Emit("shr.s", {Q, utostr(D.logBase2())});
  } else {
    auto By = SignedDivisionByConstantInfo::get(D);
    Q = Emit("mul.hi.s", {N, Literal(By.Magic)});
    if (D.isNegative() != By.Magic.isNegative())
      Q = Emit(D.isNegative() ? "sub.s" : "add.s", {Q, N});
    Q = Emit("shr.s", {Q, utostr(By.ShiftAmount)});
    Q = Emit("add.s", {Q, Emit("shr.u", {Q, utostr(T.Bits - 1)})});
  }
  if (Division.is({"rem"}))
    Q = !T.IsSigned && D.isPowerOf2() ? Emit("and.b", {N, Literal(D - 1)})
                                      : Emit("mad.lo.s", {Q, Literal(-D), N});
  // The last move is for the semicolon that follows.
  return formatv("{{ .reg .b{0} {1}<{2}>;\n{3}\tmov.b{0} {4}, {5}; }\n"
                 "\tmov.b{0} {4}, {4}",
                 T.Bits, Stem, Count, Steps, Division.result(), Q);
}

static std::optional<APInt> compare(StringRef How, IntegerType T,
                                    const APInt &A, const APInt &B) {
  bool Less = T.IsSigned ? A.slt(B) : A.ult(B), Same = A == B;
  auto Holds = StringSwitch<std::optional<bool>>(How)
                   .Case("eq", Same)
                   .Case("ne", !Same)
                   .Case("lt", Less)
                   .Case("le", Less || Same)
                   .Case("gt", !Less && !Same)
                   .Case("ge", !Less)
                   .Default(std::nullopt);
  return Holds ? std::optional(APInt(1, *Holds)) : std::nullopt;
}

/// \p Name is the opcode without its last type, which is \p T.
static std::optional<APInt> compute(StringRef Name, IntegerType T,
                                    ArrayRef<uint64_t> Sources) {
  auto Source = [&](size_t Index, unsigned Bits) {
    return APInt(64, Sources[Index]).trunc(Bits);
  };
  using Cases = StringSwitch<std::optional<APInt>>;
  APInt A = Source(0, T.Bits);
  if (Sources.size() == 1)
    return Cases(Name)
        .Case("mov", A)
        .Case("neg", -A)
        .Case("not", ~A)
        .Case("abs", A.abs())
        .Default(std::nullopt);

  APInt B = Source(1, T.Bits);
  if (bool Adds = Name.consume_front("mad.");
      Adds || Name.consume_front("mul.")) {
    APInt Whole = T.widen(A, 2 * T.Bits) * T.widen(B, 2 * T.Bits);
    std::optional<APInt> Part =
        Cases(Name)
            .Case("lo", Whole.trunc(T.Bits))
            .Case("hi", Whole.extractBits(T.Bits, T.Bits))
            .Case("wide", Whole)
            .Default(std::nullopt);
    if (!Part || Part->getBitWidth() > 64 || Sources.size() != 2U + Adds)
      return std::nullopt;
    return Adds ? *Part + Source(2, Part->getBitWidth()) : *Part;
  }
  if (Sources.size() == 3 && Name == "selp")
    return Sources[2] ? A : B;
  if (Sources.size() != 2)
    return std::nullopt;
  if (Name.consume_front("setp."))
    return compare(Name, T, A, B);
  if (Name == "div")
    return T.IsSigned ? A.sdiv(B) : A.udiv(B);
  if (Name == "rem")
    return T.IsSigned ? A.srem(B) : A.urem(B);
  unsigned Amount = std::min<uint32_t>(Sources[1], T.Bits);
  bool Less = T.IsSigned ? A.slt(B) : A.ult(B);
  return Cases(Name)
      .Case("add", A + B)
      .Case("sub", A - B)
      .Case("and", A & B)
      .Case("or", A | B)
      .Case("xor", A ^ B)
      .Case("min", Less ? A : B)
      .Case("max", Less ? B : A)
      .Case("shl", A.shl(Amount))
      .Case("shr", T.IsSigned ? A.ashr(Amount) : A.lshr(Amount))
      .Default(std::nullopt);
}

std::optional<uint64_t> ptx::evaluate(const Instruction &I,
                                      ArrayRef<uint64_t> Sources) {
  auto [Name, Suffix] = I.Opcode.rsplit('.');
  std::optional<IntegerType> T = IntegerType::named(Suffix);
  unsigned Width = widthByName(I.result());
  if (!T || !Width || Sources.empty() ||
      (I.is({"div", "rem"}) && !isSafeDivisor(I, Sources.back())))
    return std::nullopt;
  // Its register may be wider than its type.
  if (Name.consume_front("cvt.")) {
    std::optional<IntegerType> To = IntegerType::named(Name);
    if (!To || To->Bits > Width || Sources.size() != 1)
      return std::nullopt;
    APInt From = APInt(64, Sources[0]).trunc(T->Bits);
    return To->widen(T->widen(From, To->Bits), Width).getZExtValue();
  }
  std::optional<APInt> Result = compute(Name, *T, Sources);
  if (!Result || Result->getBitWidth() != Width)
    return std::nullopt;
  return Result->getZExtValue();
}
