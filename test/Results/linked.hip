// The link would fold a required block into another file's function.
// RUN: subarch-clang++ --subarch-freestanding --target-subarchs=gfx90a -O2 -fgpu-rdc --subarch-facts=%S/Inputs/linked.json \
// RUN:   --cuda-device-only -S -emit-llvm %s -o - | llc -mcpu=gfx90a | FileCheck %s

__device__ unsigned mask();

// CHECK: .max_flat_workgroup_size: 32
// CHECK-NEXT: .name: _Z5callsPj
// CHECK-NOT: .reqd_workgroup_size
__global__ void calls(unsigned *X) { *X = mask(); }

// CHECK: .name: _Z5alonePj
// CHECK: .reqd_workgroup_size
__global__ void alone(unsigned *X) { *X = blockDim.x; }
