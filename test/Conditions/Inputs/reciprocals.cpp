#include <cstdint>
#include <cstdio>
#include <limits>
#include <random>
#include <type_traits>

#define DECLARE(Bits)                                                          \
  extern "C" int##Bits##_t divideNonNegative##Bits(int##Bits##_t,              \
                                                   int##Bits##_t),             \
      divideUnsigned##Bits(int##Bits##_t, int##Bits##_t),                      \
      divideSigned##Bits(int##Bits##_t, int##Bits##_t);
DECLARE(8)
DECLARE(16)
DECLARE(32)
DECLARE(64)

template <typename T, T NonNegative(T, T), T Unsigned(T, T), T Signed(T, T)>
struct Width {
  using U = std::make_unsigned_t<T>;
  static constexpr T Most = std::numeric_limits<T>::max();
  unsigned long Count = 0, Wrong = 0;

  ~Width() {
    printf("%zu bits: %lu divisions, %lu wrong\n", 8 * sizeof(T), Count, Wrong);
  }

  /// By the remainder, which is far quicker to find than a second quotient.
  void checkAll() {
    for (unsigned D = 1; D <= Most; ++D) {
      unsigned Misses = 0;
      for (unsigned X = 0; X <= U(-1); ++X)
        Misses += X - U(Unsigned(X, D)) * D >= D;
      for (unsigned X = 0; X <= Most; ++X) {
        Misses += X - NonNegative(X, D) * D >= D;
        Misses += X - Signed(X, D) * D >= D;
        Misses += X + 1 + Signed(~X, D) * D >= D;
      }
      Wrong += Misses;
      Count += 5 * (Most + 1UL);
    }
  }

  void check(T D, U Near) {
    for (U X = Near - 2; D > 0 && X != U(Near + 3); ++X, ++Count)
      Wrong += U(Unsigned(X, D)) != X / U(D) || Signed(X, D) != T(X) / D ||
               (T(X) >= 0 && NonNegative(X, D) != T(X) / D);
  }

  void checkEdges() {
    std::mt19937_64 Random;
    for (unsigned Power = 0; Power < 8 * sizeof(T); ++Power)
      for (int Step = -200; Step <= 200; ++Step)
        for (U D : {U((U(1) << Power) + Step), U(U(Random()) >> Power)})
          for (U X : {U(0), U(Most), U(-1), U(Random())}) {
            check(D, X);
            check(D, D ? X / D * D : 0);
            check(D, D ? -(X / D * D) : 0);
          }
  }
};

#define WIDTH(Bits)                                                            \
  Width<int##Bits##_t, divideNonNegative##Bits, divideUnsigned##Bits,          \
        divideSigned##Bits>()

int main() {
  WIDTH(8).checkAll();
  WIDTH(16).checkAll();
  WIDTH(32).checkEdges();
  WIDTH(64).checkEdges();
}
