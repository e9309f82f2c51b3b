// A field that a launch leaves unset may hold anything, and no check traps on it.
// REQUIRES: stand-in
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %levels --levels=inferred %with-runtime %s --target-subarchs=gfx90a -O0 --subarch-check | FileCheck %s
// CHECK: -1 0
// CHECK: all levels agree

#include "runtime.h"

struct Maybe {
  bool IsSet;
  int Value;
};

static __global__ void take(int *Out, Maybe M) {
  *Out = M.IsSet ? M.Value : -1;
}

static void soilStack() {
  volatile int Words[256];
  for (volatile int &Word : Words)
    Word = 0x55555555;
}

static void launch(int *Out, bool IsSet) {
  Maybe M;
  if ((M.IsSet = IsSet))
    M.Value = 7;
  take<<<1, 1>>>(Out, M);
}

int main(int Count, char **) {
  int *Out = allocate<int>(1);
  soilStack();
  launch(Out, Count > 1);
  printf("%d %d\n", *Out, cudaGetLastError());
}
