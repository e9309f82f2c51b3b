// A user's pass runs beside ours in the device job, and sees what was proved.
// RUN: subarch-clang++ --subarch-freestanding --target-subarchs=gfx90a -O2 -c %s -o %t.o \
// RUN:   -fpass-plugin=%libdir/libWarpCount.so 2>&1 | FileCheck %s
// CHECK: _ZL4fillPi: at most 3 warps on gfx90a

static __global__ void fill(int *X) { X[threadIdx.x] = 0; }

void launch(int *X) { fill<<<1, 192>>>(X); }
