// REQUIRES: cuda13
// RUN: subarch-clang++ --cuda-path=%cuda13 --subarch-freestanding -O2 -arch=sm_80 -Rpass-missed=subarch -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %if llvm-20+ %{ subarch-clang++ --cuda-path=%cuda13 --subarch-freestanding -arch=sm_120 -c %s -o %t.o --subarch-report \
// RUN:   | FileCheck %s --check-prefix=REPORT %}

// CHECK: 'declared' {{.*}} only at run time; clamp it, as in min(n, 256) [
static __global__ void __launch_bounds__(128) declared(int *P) {
  P[threadIdx.x] = 1;
}

// sm_120 has 24 barriers, so 6 of these blocks are resident.
// REPORT: stages
// REPORT: occupancy {{.*}} 25%
static __global__ void stages(int *P) {
  P[threadIdx.x] = 1;
  asm volatile("bar.sync 1, 64;\nbar.sync 2, 64;\nbar.sync 3, 64;");
}

unsigned pickBlock();
void go(int *P) {
  declared<<<1, pickBlock()>>>(P);
  stages<<<999, 64>>>(P);
}
