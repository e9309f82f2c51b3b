// HIP's machine code is read where only the new offload driver's link makes it.
// TIER: release
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{cxx} = subarch-clang++ %with-runtime --target-subarchs=gfx90a:xnack+,gfx908 --offload-new-driver -O2 -c %s
// RUN: %{cxx} --subarch-bounds=specialized --subarch-max-copies=1 -Rpass=subarch -Rpass-missed=subarch 2>&1 \
// RUN:   | grep 'on gfx90a' | FileCheck %s
// RUN: llvm-objcopy --dump-section=.hip_fatbin=bundle new-driver.o && subarch inspect bundle | count 2
// RUN: llvm-nm new-driver.o > symbols && grep specialized1_exported.handle symbols && not grep specialized1_crowded symbols

// RUN: %{cxx} --offload-compress --subarch-report | FileCheck %s --check-prefix=REPORT
// REPORT-LABEL: proved(unsigned int*) on gfx90a:xnack+
// REPORT-NEXT: block 64,1,1, from table,launches
// REPORT: registers {{[0-9]+ [0-9]+$}}

#include "runtime.h"

#define KERNEL(Name) extern "C" __global__ void Name(unsigned *X, int N)

// CHECK: proved' on gfx90a: block 64,1,1
namespace {
__global__ void proved(unsigned *X) { X[threadIdx.x] = blockDim.x; }
} // namespace
// CHECK: 'together' {{.*}}: it would have fewer blocks resident with its bound
static __global__ void together(unsigned *X, int N) {
  X[threadIdx.x] = heavy<140>(X, N);
}
// CHECK: 'exported' on gfx90a: copy 'specialized1_exported'
KERNEL(exported) { X[threadIdx.x] = blockDim.x; }
// CHECK: 'crowded' {{.*}} no copy {{.*}}: it would have fewer blocks resident than the original
KERNEL(crowded) { X[threadIdx.x] = heavy<140>(X, N); }

void launch(unsigned *X, int N) {
  void *Arguments[] = {&X, &N};
  proved<<<4, 64>>>(X);
  cudaLaunchCooperativeKernel((void *)together, 400, 256, Arguments, 0,
                              nullptr);
  exported<<<4, 64>>>(X, N);
  crowded<<<400, 256>>>(X, N);
}
