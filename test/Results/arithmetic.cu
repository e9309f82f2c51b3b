// What C++ leaves undefined comes out as the GPU computes it, whether a proof, a
// copy or a facts file brings the values.
// REQUIRES: stand-in
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %levels --levels=inferred,specialized %with-runtime %s --target-subarchs=gfx90a | FileCheck %s --check-prefix=RUNS
// RUN: %if cuda13 %{ %levels --levels=inferred,specialized %with-runtime %s --target-subarchs=sm_90 --cuda-path=%cuda13 | FileCheck %s --check-prefix=RUNS %}
// RUNS: thread 30 gets bucket 494
// RUNS: all levels agree

// DEFINE: %{build} = %device %with-runtime -O2 -S %s
// RUN: %{build} --subarch-whole-program --target-subarchs=sm_80 -o - | FileCheck %s --check-prefix=PTX
// RUN: %{build} --subarch-whole-program --target-subarchs=gfx90a -o - | FileCheck %s --check-prefix=AMD
// RUN: echo '{"version":1,"kernels":[{"name":"low","arguments":[{"index":1,"value":32}]}]}' > low.json
// RUN: %{build} --subarch-facts=low.json --target-subarchs=sm_80 -o - | FileCheck %s --check-prefix=DECLARED
// RUN: %{build} --subarch-bounds=off --target-subarchs=sm_80 -Xclang -disable-llvm-passes -emit-llvm -o raw.ll
// RUN: %opt -passes='subarch-bounds<facts=low.json>,default<O3>' raw.ll | llc -mcpu=sm_80 | FileCheck %s --check-prefix=DECLARED
// RUN: %opt -passes='subarch-bounds<facts=low.json>' raw.ll | opt -O3 | llc -mcpu=sm_80 | FileCheck %s --check-prefix=DECLARED

#include "runtime.h"

// PTX shifts all bits out, so the mask is all ones. AMD shifts by 0.
// DECLARED-LABEL: .entry _ZL3low
// DECLARED: ld.global.{{.*}} [[X:%r[0-9]+]],
// DECLARED-NEXT: st.global.{{.*}}+256], [[X]];
// PTX-LABEL: .entry _ZL3low
// PTX: ld.global.{{.*}} [[X:%r[0-9]+]],
// PTX-NEXT: st.global.{{.*}}+256], [[X]];
// AMD-LABEL: {{^}}_ZL3low
// AMD-NOT: global_load
// AMD: global_store_dword
static __global__ void low(unsigned *X, int Bits) {
  X[threadIdx.x + 64] = X[threadIdx.x] & ((1U << Bits) - 1);
}

// PTX-LABEL: .entry _ZL4turn
// PTX: ld.global.{{.*}} [[X:%r[0-9]+]],
// PTX-NEXT: st.global.{{.*}}+256], [[X]];
// AMD-LABEL: {{^}}_ZL4turn
// AMD: global_load_dword [[X:v[0-9]+]],
// AMD: global_store_dword v{{[0-9]+}}, [[X]],
static __global__ void turn(unsigned *X, int By) {
  unsigned V = X[threadIdx.x];
  X[threadIdx.x + 64] = V << By | V >> (32 - By);
}

// The product may wrap, so its remainder stays signed.
// PTX-LABEL: .entry _ZL6bucket
// PTX: mul.{{hi|wide}}.s32 {{.*}}, 274877907;
// AMD-LABEL: {{^}}_ZL6bucket
// AMD: v_mul_hi_i32
static __global__ void bucket(int *Out, int Size) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  int Hash = I * 73856093 % Size;
  Out[I] = Hash < 0 ? Hash + Size : Hash;
}

// PTX-LABEL: .entry _ZL5share
// PTX: %nctaid.z
// PTX: div.s32
// AMD-LABEL: {{^}}_ZL5share
// AMD: v_rcp_{{(iflag_)?}}f32
static __global__ void share(int *X, int Parts) { X[threadIdx.x] /= Parts; }

// PTX-LABEL: .entry _ZL5ratio
// PTX: div.u32
static __global__ void ratio(unsigned *X, unsigned Part, unsigned Whole) {
  X[threadIdx.x] = Part / Whole;
}

// The constant is mixed with a zero that ptxas cannot know, and stays fused.
// PTX-LABEL: .entry _ZL4step
// PTX: %nctaid.z
// PTX: fma.rn.f32 {{.*}}0f3DCCCCCD
// AMD-LABEL: {{^}}_ZL4step
// AMD: v_fm{{.*}}_f32
static __global__ void step(float *X, int N) {
  X[threadIdx.x] = N * 0.1f + X[threadIdx.x];
}

// PTX-LABEL: .entry _ZL5unfit
// PTX: cvt.rzi.s32.f32
// AMD-LABEL: {{^}}_ZL5unfit
// AMD: v_cvt_i32_f32
static __global__ void unfit(int *X) { X[threadIdx.x] = blockDim.x * 1e9f; }

int main() {
  unsigned *Bits = allocate<unsigned>(128);
  int *Numbers = allocate<int>(256);
  for (int I = 0; I < 64; ++I)
    Bits[I] = 0x9e3779b9 * I;
  low<<<1, 64>>>(Bits, 32);
  turn<<<1, 64>>>(allocate<unsigned>(128), 0);
  bucket<<<4, 64>>>(Numbers, 1000);
  printf("thread 30 gets bucket %d\n", Numbers[30]);
  share<<<1, 64>>>(Numbers, 0);
  ratio<<<1, 64>>>(allocate<unsigned>(64), 0, 0);
  step<<<1, 64>>>(allocate<float>(64), 3);
  unfit<<<1, 64>>>(allocate<int>(64));
}
