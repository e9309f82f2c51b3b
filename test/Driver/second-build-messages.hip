// A second build has the messages of the code that it ships, at their places.
// Under the new offload driver, they come from the link and have no place.
// TIER: release
// DEFINE: %{cxx} = subarch-clang++ %with-runtime --target-subarchs=gfx90a --no-offload-new-driver -O2 -c %s -o %t.o
// RUN: %{cxx} -Werror -DQUIET --subarch-report | FileCheck %s --check-prefix=REPORT
// RUN: %{cxx} -Wframe-larger-than=100 -DQUIET 2>&1 | FileCheck %s --check-prefix=FRAME
// RUN: not %{cxx} -Werror 2>&1 | FileCheck %s --check-prefix=LOOP
// REPORT: registers {{[0-9]+ [0-9]+$}}

// A job that runs no passes has no plan.
// RUN: %{cxx} --cuda-device-only -S -Xclang -emit-pch

#ifdef QUIET
#pragma clang diagnostic ignored "-Wpass-failed"
#endif
#include "runtime.h"

// FRAME: messages.hip:[[#@LINE+1]]:{{.*}} warning: stack frame size
static __global__ void together(unsigned *X, int N) {
  X[threadIdx.x] = heavy<140>(X, N);
}

// LOOP: messages.hip:{{[0-9]+}}:{{.*}} error: loop not unrolled
__global__ void other(int *X, int N) {
#pragma clang loop unroll(full)
  for (unsigned I = 0; X[I] != N; ++I)
    X[I] += I;
}

void launch(unsigned *X, int N) {
  void *Arguments[] = {&X, &N};
  cudaLaunchCooperativeKernel((void *)together, 400, 256, Arguments, 0, 0);
}
