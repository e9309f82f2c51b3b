// The host source is parsed once, and the object is what stock clang would
// write around the same image.
// DEFINE: %{cxx} = subarch-clang++ --subarch-freestanding --target-subarchs=gfx90a,gfx1100 -cuid=same -c %s
// RUN: %{cxx} -O2 -o %t.o -v 2>&1 | grep -c -- '-cc1 -triple x86_64\|-cc1 -triple aarch64' | grep -x 1
// RUN: %{cxx} -O2 -o %t.off.o --subarch-bounds=off && cmp %t.o %t.off.o
// RUN: %{cxx} -g -o %t.o && %{cxx} -g -o %t.off.o --subarch-bounds=off && cmp %t.o %t.off.o

// A failure on either side leaves nothing behind.
// RUN: rm -rf %t.o %t.tmp && mkdir %t.tmp
// RUN: env TMPDIR=%t.tmp %status 1 %{cxx} -DFAIL=__HIP_DEVICE_COMPILE__ -o %t.o 2>&1 | FileCheck %s
// RUN: env TMPDIR=%t.tmp %status 1 %{cxx} -DFAIL=!__HIP_DEVICE_COMPILE__ -o %t.o 2>&1 | FileCheck %s
// RUN: test ! -e %t.o && rmdir %t.tmp
// CHECK: error: as asked
// CHECK-NOT: error:

#if FAIL
#error as asked
#endif

__global__ void k(int *X) { *X = 1; }
void launch(int *X) { k<<<1, 64>>>(X); }
