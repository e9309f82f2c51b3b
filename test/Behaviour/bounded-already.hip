// A proof that would only repeat a declared bound is not worth a second build.
// RUN: subarch-clang++ %with-runtime --target-subarchs=gfx90a -O2 -c %s -o %t.o \
// RUN:   -Rpass=subarch -Rpass-missed=subarch 2>&1 | grep remark: | FileCheck %s
// CHECK-DAG: 'asked' {{.*}} no bound proved: its declared bound fits its launches
// CHECK-DAG: 'looser' {{.*}} block 128,1,1
// CHECK-DAG: 'unasked' {{.*}} block 128,1,1

#include "runtime.h"

static __global__ void __launch_bounds__(128) asked(int *P) { *P = blockDim.x; }
static __global__ void __launch_bounds__(256) looser(int *P) {
  *P = blockDim.x;
}
static __global__ void __launch_bounds__(128) unasked(int *P) {
  *P = blockDim.x;
}

void launch(int *P) {
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(P, (const void *)asked, 128, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(P, (const void *)looser, 128,
                                                0);
  asked<<<1, 128>>>(P);
  looser<<<1, 128>>>(P);
  unasked<<<1, 128>>>(P);
}
