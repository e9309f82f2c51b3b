// Folding these gives other values than the unoptimized program computes.
// FLAGS: -O0
#include <cmath>

static __global__ void fused() {}
static __global__ void constant() {}
static __global__ void sized() {}

static int byConstant(int n) { return __builtin_constant_p(n) ? 32 : 64; }
static int bySize(char *p) {
  return __builtin_object_size(p, 0) == -1ul ? 64 : 32;
}

int main() {
  double fraction = 0.1;
  int n = 320;
  char buffer[4];
  fused<<<1, 32 * (int)std::ceil(fraction * n - 31)>>>();
  constant<<<1, byConstant(3)>>>();
  sized<<<1, bySize(buffer)>>>();
}
