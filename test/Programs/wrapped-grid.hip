// Some HIP runtimes multiply grid by block in 32 bits, and launch what is left.
// REQUIRES: stand-in
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %levels --levels=inferred,specialized %with-runtime %s --target-subarchs=gfx90a | FileCheck %s
// CHECK: 4 3 4 3
// CHECK: all levels agree

#include "runtime.h"

static __global__ void twoSites(int *X) { *X = gridDim.x; }
static __global__ void oneSite(int *X) { *X = gridDim.x; }

int main() {
  constexpr unsigned Wraps = (1 << 24) + 3;
  int *X = allocate<int>(4);
  twoSites<<<4, 256>>>(X);
  twoSites<<<Wraps, 256>>>(X + 1);
  for (volatile int I = 2; I < 4; I = I + 1)
    oneSite<<<I == 2 ? 4 : Wraps, 256>>>(X + I);
  printf("%d %d %d %d\n", X[0], X[1], X[2], X[3]);
}
