// A launch that matches a copy, and launches that miss each of its facts by one.
// REQUIRES: stand-in, cuda13
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %levels --levels=specialized %with-runtime %s --target-subarchs=sm_90 --cuda-path=%cuda13 | FileCheck %s
// RUN: grep -c specialized1 specialized.jsonl | grep -x 1
// RUN: %levels --levels=specialized %with-runtime %s --target-subarchs=gfx90a | FileCheck %s
// RUN: grep -c specialized1 specialized.jsonl | grep -x 1
// CHECK: specialized: 16 launches, 10 of copies
// CHECK: all levels agree

#include "runtime.h"

__global__ void mix(unsigned *Out, int N, int M) {
  const dim3 Reads[] = {threadIdx, blockIdx, blockDim, gridDim};
  unsigned Hash = N * 100 + M;
  for (dim3 Read : Reads)
    Hash = ((Hash * 31 + Read.x) * 37 + Read.y) * 41 + Read.z;
  atomicAdd(Out, Hash * Hash);
}

void hint(unsigned *Out) {
  mix<<<dim3(5, 1, 3), dim3(16, 8, 2)>>>(Out, 700, 9);
}

void (*volatile Far)(unsigned *, int, int) = mix;

static void launch(const int *S) {
  Far<<<dim3(S[0], S[1], S[2]), dim3(S[3], S[4], S[5])>>>(allocate<unsigned>(1),
                                                          S[6], S[7]);
}

int main() {
  int Sizes[] = {5, 1, 3, 16, 8, 2, 700, 9};
  launch(Sizes);
  for (int &Size : Sizes)
    for (int Step = -1; Step <= 1; Step += 2) {
      if ((Size += Step))
        launch(Sizes);
      Size -= Step;
    }
}
