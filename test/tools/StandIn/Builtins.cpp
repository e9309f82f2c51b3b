//===- Builtins.cpp - The vendors' intrinsics, on the CPU -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Builtins.h"
#include "Machine.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"
#include <cfenv>
#include <cmath>
#include <cstring>

using namespace llvm;
using namespace standin;

namespace {

class BuiltinTable {
public:
  BuiltinTable();
  StringMap<void *> Functions;

private:
  template <typename T> static constexpr char letter() {
    if constexpr (std::is_void_v<T>)
      return 'v';
    else if constexpr (std::is_pointer_v<T>)
      return 'p';
    else if constexpr (std::is_floating_point_v<T>)
      return sizeof(T) == 4 ? 'f' : 'd';
    else
      return sizeof(T) == 1 ? 'b' : sizeof(T) == 4 ? 'i' : 'l';
  }
  template <typename R, typename... A> void add(StringRef Name, R (*F)(A...)) {
    std::string Signature = {letter<R>(), letter<A>()...};
    Functions[Name.str() + " " + Signature] = reinterpret_cast<void *>(F);
  }
  void addBarriers();
  void addWarpOperations();
  void addIntegers();
  template <typename T> void addShuffles();
  template <typename T> void addMath();
  template <typename T, int Mode> void addRounded(const std::string &Suffix);
};

enum ShuffleMode { Index, Up, Down, Butterfly };

} // namespace

void BuiltinTable::addBarriers() {
  for (StringRef Name : {"barrier0", "s.barrier"})
    add(Name, +[] { barrier(false); });
  for (StringRef Name : {"bar.sync", "barrier.cta.sync.aligned.all",
                         "barrier.cta.sync.all", "barrier.sync"})
    add(Name, +[](int) { barrier(false); });
  add("barrier0.popc", +[](int P) { return barrier(P).True; });
  add("barrier0.or", +[](int P) -> int { return barrier(P).True != 0; });
  add("barrier0.and", +[](int P) -> int { return !barrier(!P).True; });
  add(
      "barrier.cta.red.popc.aligned.all",
      +[](int, bool P) { return barrier(P).True; });
  add(
      "barrier.cta.red.or.aligned.all",
      +[](int, bool P) { return barrier(P).True != 0; });
  add(
      "barrier.cta.red.and.aligned.all",
      +[](int, bool P) { return !barrier(!P).True; });
  for (StringRef Name : {"membar.cta", "membar.gl", "membar.sys"})
    add(Name, yield);
  for (StringRef Name : {"nanosleep", "s.sleep"})
    add(Name, +[](int) { yield(); });
}

/// As the PTX manual defines shfl.sync.
template <typename T, ShuffleMode Mode>
static T shuffle(uint32_t Mask, T Value, int B, int C) {
  int Lane = State.LaneID, Segment = C >> 8 & 31;
  int Last = (Lane & Segment) | (C & 31 & ~Segment);
  B &= 31;
  int From = std::array{(Lane & Segment) | (B & ~Segment), Lane - B, Lane + B,
                        Lane ^ B}[Mode];
  const WarpValues &All = exchange(Mask, bit_cast<uint32_t>(Value));
  bool IsValid = Mode == Up ? From >= Last : From <= Last;
  return IsValid ? bit_cast<T>(uint32_t(All.Values[From])) : Value;
}

template <typename T> void BuiltinTable::addShuffles() {
  add("shfl.sync.idx", shuffle<T, Index>);
  add("shfl.sync.up", shuffle<T, Up>);
  add("shfl.sync.down", shuffle<T, Down>);
  add("shfl.sync.bfly", shuffle<T, Butterfly>);
}

/// The lanes that take part and bring \p Wanted.
static uint64_t lanesWith(uint64_t Mask, uint64_t Value, uint64_t Wanted) {
  const WarpValues &All = exchange(Mask, Value);
  uint64_t Lanes = 0;
  for (unsigned Lane = 0; Lane < State.WarpSize; ++Lane)
    Lanes |= uint64_t(All.Values[Lane] == Wanted) << Lane;
  return Lanes & All.Lanes;
}

static uint32_t countBelow(uint64_t Lanes) {
  return popcount(Lanes & maskTrailingOnes<uint64_t>(State.LaneID));
}

void BuiltinTable::addWarpOperations() {
  addShuffles<uint32_t>();
  addShuffles<float>();
  add("bar.warp.sync", +[](uint32_t Mask) { exchange(Mask, 0); });
  add(
      "vote.ballot.sync",
      +[](uint32_t Mask, bool P) -> uint32_t { return lanesWith(Mask, P, 1); });
  add(
      "vote.any.sync",
      +[](uint32_t Mask, bool P) { return lanesWith(Mask, P, 1) != 0; });
  add(
      "vote.all.sync",
      +[](uint32_t Mask, bool P) { return !lanesWith(Mask, P, 0); });
  add(
      "match.any.sync", +[](uint32_t Mask, uint32_t V) -> uint32_t {
        return lanesWith(Mask, V, V);
      });
  add("activemask", +[]() -> uint32_t { return exchange(0, 0).Lanes; });
  add("read.ptx.sreg.lanemask.lt", +[] { return (1U << State.LaneID) - 1; });

  add("wave.barrier", +[] { exchange(0, 0); });
  add("ballot", +[](bool P) { return lanesWith(0, P, 1); });
  add("ballot", +[](bool P) -> uint32_t { return lanesWith(0, P, 1); });
  add(
      "ds.bpermute", +[](uint32_t Address, uint32_t V) -> uint32_t {
        return exchange(0, V).Values[Address / 4 % State.WarpSize];
      });
  // LLVM 23 makes this of a bpermute within four lanes.
  add(
      "update.dpp",
      +[](uint32_t, uint32_t V, uint32_t Control, uint32_t Rows, uint32_t Banks,
          bool) -> uint32_t {
        if (Control > 0xFF || Rows != 0xF || Banks != 0xF)
          unsupported("a DPP operation other than a permutation of four lanes");
        return exchange(0, V).Values[(State.LaneID & ~3U) +
                                     (Control >> 2 * (State.LaneID & 3) & 3)];
      });
  add(
      "readfirstlane", +[](uint32_t V) -> uint32_t {
        const WarpValues &All = exchange(0, V);
        return All.Values[countr_zero(All.Lanes)];
      });
  add(
      "mbcnt.lo",
      +[](uint32_t Mask, uint32_t N) { return countBelow(Mask) + N; });
  add(
      "mbcnt.hi", +[](uint32_t Mask, uint32_t N) {
        return countBelow(uint64_t(Mask) << 32) + N;
      });
}

static bool isShared(const char *Address) {
  return Address >= sharedMemory() &&
         Address < sharedMemory() + SharedMemorySize;
}

void BuiltinTable::addIntegers() {
  add("mulhi.i", +[](int A, int B) -> int { return int64_t(A) * B >> 32; });
  add(
      "mulhi.ui", +[](uint32_t A, uint32_t B) -> uint32_t {
        return uint64_t(A) * B >> 32;
      });
  add(
      "mulhi.ull", +[](uint64_t A, uint64_t B) -> uint64_t {
        return __uint128_t(A) * B >> 64;
      });
  add(
      "mul24.i", +[](uint32_t A, uint32_t B) -> uint32_t {
        return SignExtend64<24>(A) * SignExtend64<24>(B);
      });
  add(
      "mul24.ui",
      +[](uint32_t A, uint32_t B) { return (A & 0xFFFFFF) * (B & 0xFFFFFF); });
  add("d2i.lo", +[](double X) { return Lo_32(bit_cast<uint64_t>(X)); });
  add("d2i.hi", +[](double X) { return Hi_32(bit_cast<uint64_t>(X)); });
  add(
      "lohi.i2d", +[](uint32_t Low, uint32_t High) {
        return bit_cast<double>(Make_64(High, Low));
      });
  add(
      "atomic.load.inc.32", +[](uint32_t *P, uint32_t Limit) {
        yield();
        return std::exchange(*P, *P >= Limit ? 0 : *P + 1);
      });
  add("isspacep.shared", isShared);
  add("is.shared", isShared);
  // Atomics ask, to take another path for memory that cannot have them.
  add("is.private", +[](void *) { return false; });
}

template <int Mode, typename T>
static T rounded(T (*Operation)(T, T, T), T A, T B, T C) {
  volatile T Operands[] = {A, B, C};
  std::fesetround(Mode);
  volatile T Result = Operation(Operands[0], Operands[1], Operands[2]);
  std::fesetround(FE_TONEAREST);
  return Result;
}

template <typename To, int Mode, typename T> static To toInteger(T X) {
  T Whole = rounded<Mode, T>([](T A, T, T) { return std::rint(A); }, X, 0, 0);
  using Limits = std::numeric_limits<To>;
  if (std::isnan(X))
    return 0;
  return Whole >= T(Limits::max()) ? Limits::max()
                                   : To(std::max(Whole, T(Limits::min())));
}

template <typename T, int Mode>
void BuiltinTable::addRounded(const std::string &Suffix) {
  static constexpr auto Fused =
      +[](T A, T B, T C) { return std::fma(A, B, C); };
  add(
      "fma" + Suffix,
      +[](T A, T B, T C) { return rounded<Mode>(Fused, A, B, C); });
  add(
      "add" + Suffix,
      +[](T A, T B) { return rounded<Mode, T>(Fused, A, 1, B); });
  add(
      "mul" + Suffix, +[](T A, T B) {
        return rounded<Mode, T>([](T X, T Y, T) { return X * Y; }, A, B, 0);
      });
  add(
      "div" + Suffix, +[](T A, T B) {
        return rounded<Mode, T>([](T X, T Y, T) { return X / Y; }, A, B, 0);
      });
  std::string From = sizeof(T) == 4 ? "f2" : "d2";
  add(From + "i" + Suffix, toInteger<int32_t, Mode, T>);
  add(From + "ui" + Suffix, toInteger<uint32_t, Mode, T>);
  add(From + "ll" + Suffix, toInteger<int64_t, Mode, T>);
}

/// An approximate instruction gets the exact result, which is within its error.
template <typename T> void BuiltinTable::addMath() {
  addRounded<T, FE_TONEAREST>("");
  addRounded<T, FE_TOWARDZERO>(".rz");
  addRounded<T, FE_DOWNWARD>(".rm");
  addRounded<T, FE_UPWARD>(".rp");
  for (StringRef Name : {"ex2", "exp2"})
    add(Name, +[](T X) { return std::exp2(X); });
  for (StringRef Name : {"lg2", "log"})
    add(Name, +[](T X) { return std::log2(X); });
  for (StringRef Name : {"rsqrt", "rsq"})
    add(Name, +[](T X) { return 1 / std::sqrt(X); });
  add("rcp", +[](T X) { return 1 / X; });
  add("sqrt", +[](T X) { return std::sqrt(X); });
  add("fabs", +[](T X) { return std::fabs(X); });
  add("floor", +[](T X) { return std::floor(X); });
  add("ceil", +[](T X) { return std::ceil(X); });
  add("trunc", +[](T X) { return std::trunc(X); });
  add("round", +[](T X) { return std::rint(X); });
  add("fract", +[](T X) { return X - std::floor(X); });
  add("fmin", +[](T A, T B) { return std::fmin(A, B); });
  add("fmax", +[](T A, T B) { return std::fmax(A, B); });
  add("saturate", +[](T X) { return std::fmin(std::fmax(X, T(0)), T(1)); });
}

/// printf, with its arguments in a buffer.
static int print(const char *Format, const char *Arguments) {
  size_t Offset = 0;
  auto Next = [&](auto Value) {
    Offset = alignTo(Offset, sizeof(Value));
    std::memcpy(static_cast<void *>(&Value), Arguments + Offset, sizeof(Value));
    Offset += sizeof(Value);
    return Value;
  };
  for (StringRef Rest = Format; !Rest.empty();) {
    size_t Start = Rest.find('%');
    size_t End = std::min(Rest.find_first_of("%cdiouxXpsaAeEfFgG", Start + 1),
                          Rest.size() - 1);
    if (Start == StringRef::npos)
      return std::printf("%s", Rest.str().c_str());
    std::string Part = Rest.take_front(End + 1).str();
    StringRef Conversion = Rest.slice(Start, End + 1);
    if (Conversion.contains('*'))
      unsupported("printf with " + Conversion);
    if (StringRef("aAeEfFgG").contains(Rest[End]))
      std::printf(Part.c_str(), Next(0.0));
    else if (Conversion.find_first_of("lzps") != StringRef::npos)
      std::printf(Part.c_str(), Next(uint64_t()));
    else
      std::printf(Part.c_str(), Rest[End] == '%' ? 0 : Next(0));
    Rest = Rest.substr(End + 1);
  }
  return 0;
}

BuiltinTable::BuiltinTable() {
  addBarriers();
  addWarpOperations();
  addIntegers();
  addMath<float>();
  addMath<double>();
  add("vprintf", print);
  add("llvm.trap", +[] { stop(Outcome::Trap); });
  add(
      "__assertfail",
      +[](char *, char *, int, char *, size_t) { stop(Outcome::Trap); });
}

void *standin::findBuiltin(StringRef Name, StringRef Signature) {
  static const auto &Table = *new BuiltinTable;
  if (!Name.consume_front("llvm.nvvm."))
    Name.consume_front("llvm.amdgcn.");
  // The signature tells the types, and the rest changes only precision.
  SmallVector<StringRef> Parts(split(Name, '.'));
  erase_if(Parts, [](StringRef Part) {
    return is_contained({"approx", "full", "ftz", "rn", "f", "d", "f32", "f64",
                         "b32", "i32", "i64", "p0"},
                        Part);
  });
  return Table.Functions.lookup(join(Parts, ".") + " " + Signature.str());
}
