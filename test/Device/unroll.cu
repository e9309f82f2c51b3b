// A reduction over blockDim unrolls in a kernel, in a function that is inlined
// into kernels of two sizes, and in one that is not inlined.
// RUN: echo '{"version":1,"kernels":[{"name":"small","block":64},{"name":"large","block":256},{"name":"apart","block":128}]}' > %t.json
// RUN: %device --target-subarchs=sm_50,gfx702 --subarch-facts=%t.json -O2 -S %s -o %t.s
// RUN: FileCheck %s --check-prefix=PTX < %t-sm_50.s
// RUN: FileCheck %s --check-prefix=AMD < %t-gfx702.s

// The pass works on unoptimized and on optimized IR.
// RUN: %device --target-subarchs=sm_50 --subarch-bounds=off -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: %opt -passes='subarch-bounds<facts=%t.json>,default<O2>' %t.bc | llc -mcpu=sm_50 | FileCheck %s --check-prefix=PTX
// RUN: opt -O2 %t.bc | %opt -passes='subarch-bounds<facts=%t.json>,default<O2>' | llc -mcpu=sm_50 | FileCheck %s --check-prefix=PTX

// RUN: %opt -passes='subarch-bounds<block=64>' %t.bc | opt -O2 | llc -mcpu=sm_50 | FileCheck %s --check-prefix=ALONE
// ALONE-LABEL: .entry small
// ALONE-COUNT-6: bar.sync

// RUN: %device --target-subarchs=sm_50 --subarch-facts=%t.json -O0 -S %s -o - | FileCheck %s --check-prefix=O0
// O0: .entry small
// O0: .reqntid 64, 1, 1

static __device__ void sum(float *X) {
  for (unsigned Stride = blockDim.x / 2; Stride > 0; Stride /= 2) {
    if (threadIdx.x < Stride)
      X[threadIdx.x] += X[threadIdx.x + Stride];
    __syncthreads();
  }
}

// PTX-LABEL: .entry small
// PTX: .reqntid 64, 1, 1
// PTX-NOT: %ntid
// PTX-COUNT-6: bar.sync
// PTX-NOT: bar.sync
// AMD-LABEL: {{^}}small:
// AMD-COUNT-6: v_add_f32
// AMD-NOT: v_add_f32
extern "C" __global__ void small(float *X) { sum(X); }

// PTX-LABEL: .entry large
// PTX-COUNT-8: bar.sync
// PTX-NOT: bar.sync
// AMD-LABEL: {{^}}large:
// AMD-COUNT-8: s_barrier
// AMD-NOT: s_barrier
extern "C" __global__ void large(float *X) { sum(X); }

// PTX-LABEL: .entry unknown
// PTX-NOT: .reqntid
// PTX: %ntid.x
// AMD-LABEL: {{^}}unknown:
extern "C" __global__ void unknown(float *X) { sum(X); }

__device__ __attribute__((noinline)) void outOfLine(float *X) { sum(X); }

// PTX-LABEL: .entry apart
// PTX: .func _Z9outOfLinePf{{.*}}bounded(
// PTX-COUNT-7: bar.sync
// PTX-NOT: bar.sync
// AMD-LABEL: {{^_Z9outOfLinePf(.bounded)?}}:
// AMD-COUNT-7: s_barrier
// AMD-NOT: s_barrier
// AMD: .max_flat_workgroup_size: 64
// AMD: .reqd_workgroup_size:
// AMD-NEXT: - 64
extern "C" __global__ void apart(float *X) { outOfLine(X); }
