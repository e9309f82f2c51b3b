// Sizes that an optimizer would compute in another way than this program does.
// REQUIRES: stand-in
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: env ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 \
// RUN:   %levels --levels=inferred %with-runtime %s --target-subarchs=gfx90a -O0 | FileCheck %s
// CHECK-COUNT-8: {{^64$}}
// CHECK: all levels agree

#include "runtime.h"

namespace std {
struct nothrow_t {};
extern const nothrow_t nothrow;
} // namespace std
void *operator new[](size_t, const std::nothrow_t &) noexcept;
extern "C" void *malloc(size_t);
extern "C" void free(void *);
extern "C" int fesetround(int);

template <int> static __global__ void size(int *X) { *X = blockDim.x; }
#define LAUNCH(IsAsWritten)                                                    \
  size<__LINE__><<<1, (IsAsWritten) ? 64 : 256>>>(Out);                        \
  printf("%d\n", *Out)

int main(int One, char **) {
  int *Out = allocate<int>(1);
  char *Array = new (std::nothrow) char[size_t(One) << 60];
  bool HasArray = Array;
  delete[] Array;
  LAUNCH(!HasArray);
  void *Memory = malloc(size_t(One) << 60);
  bool HasMemory = Memory;
  free(Memory);
  LAUNCH(!HasMemory);

  double Zero = 0, Ten = 10;
  LAUNCH(__builtin_signbit(Zero / Zero));
  LAUNCH(__builtin_bit_cast(long, Zero / Zero) < 0);
  constexpr int Downward = 0x400;
  fesetround(Downward);
  LAUNCH(1 / Ten < 0.1);

  int Largest = One * 0x7fffffff;
  LAUNCH(Largest + 1 < Largest);
  LAUNCH(__builtin_abs(Largest + 1) < 0);
  int Far = 33;
  LAUNCH((One << Far) == 2);
}
