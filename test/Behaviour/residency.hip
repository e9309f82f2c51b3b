// A bound lets these kernels take more registers. Where the program counts on
// their resident blocks, they go without it.
// TIER: release
// RUN: subarch-clang++ %with-runtime --target-subarchs=gfx90a -O2 -c %s -o %t.o --subarch-bounds=specialized \
// RUN:   --subarch-max-copies=1 -Rpass=subarch -Rpass-missed=subarch 2>&1 | %strict %s

#include "runtime.h"

#define KERNEL(Name) __global__ void Name(unsigned *X, int N)
#define WORK X[threadIdx.x] = heavy<140>(X, N)

// CHECK: remark: kernel 'together' {{.*}}: it would have fewer blocks resident with its bound
static KERNEL(together) { WORK; }
// CHECK: remark: kernel 'waiting' {{.*}}: it would have fewer blocks resident with its bound
// CHECK: remark: kernel 'waiting' {{.*}} no copy {{.*}}: its blocks may wait
static KERNEL(waiting) {
  WORK;
  waitForGrid(X);
}
// CHECK: remark: kernel 'exported' {{.*}}: other files can launch it
// CHECK: remark: kernel 'exported' {{.*}} no copy {{.*}}: it would have fewer blocks resident than the original
KERNEL(exported) { WORK; }
// CHECK: remark: kernel 'askedOfMore' {{.*}}: an occupancy query may ask about a larger block
// CHECK: remark: kernel 'askedOfMore' {{.*}} no copy
static KERNEL(askedOfMore) {}
// CHECK: remark: kernel 'asked' on gfx90a: block 256,1,1
// CHECK: remark: kernel 'asked' {{.*}} no copy
static KERNEL(asked) {}

void launch(unsigned *X, int N) {
  void *Arguments[] = {&X, &N};
  cudaLaunchCooperativeKernel((void *)together, 400, 256, Arguments, 0, 0);
  waiting<<<400, 256>>>(X, N);
  exported<<<400, 256>>>(X, N);
  int Blocks;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&Blocks, (void *)askedOfMore,
                                                512, 0);
  askedOfMore<<<Blocks, 256>>>(X, N);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&Blocks, (void *)asked, 256, 0);
  asked<<<Blocks, 256>>>(X, N);
}
