// A block that has no bound takes nothing from the other facts.
// RUN: %device --subarch-whole-program --target-subarchs=sm_80 -O2 -S %s -o - -Rpass-missed=subarch 2>%t | FileCheck %s --check-prefix=PTX
// RUN: %device --subarch-whole-program --target-subarchs=gfx90a -O2 -S %s -o - | FileCheck %s --check-prefixes=AMD%if llvm-22+ %{,FOLDED%}
// RUN: FileCheck %s < %t
// CHECK: no bound proved: the block size at {{.*}}grid-alone.hip:{{[0-9]+}} comes from a parameter of 'launch'
// PTX-NOT: ntid
// PTX: 3000
// Older releases get AMD's grid by dividing by the block.
// FOLDED: 0xbb8
// AMD: .max_flat_workgroup_size: 1024
// AMD: .max_num_workgroups_x: 3

static __global__ void k(int *X) { *X = gridDim.x * 1000; }
void launch(int *X, int Threads) { k<<<3, Threads>>>(X); }
