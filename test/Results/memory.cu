// What threads pass to each other through memory still arrives.
// REQUIRES: stand-in
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %levels --levels=inferred,specialized %with-runtime %s --target-subarchs=gfx90a | FileCheck %s --check-prefix=RUNS
// RUN: %if cuda13 %{ %levels --levels=inferred,specialized %with-runtime %s --target-subarchs=sm_90 --cuda-path=%cuda13 | FileCheck %s --check-prefix=RUNS %}
// RUNS: the scan ends with 256, and the warp sums 32
// RUNS: all levels agree

// DEFINE: %{build} = %device %with-runtime -O2 -S %s --subarch-whole-program -o -
// RUN: %{build} --target-subarchs=sm_80 | FileCheck %s --check-prefix=PTX
// RUN: %{build} --target-subarchs=gfx90a | FileCheck %s --check-prefix=AMD

#include "runtime.h"

// PTX-LABEL: .entry _ZL6prefix
// PTX-COUNT-8: st.global
// AMD-LABEL: {{^}}_ZL6prefix
// AMD-COUNT-8: global_store_dword
static __global__ void prefix(int *__restrict__ S) {
  int T = threadIdx.x;
  for (int D = 1; D < blockDim.x; D *= 2) {
    int Left = T >= D ? S[T - D] : 0;
    __syncthreads();
    S[T] += Left;
    __syncthreads();
  }
}

// In the stock build, only the branches keep these steps in order.
// PTX-LABEL: .entry _ZL10sum_instep
// PTX: bar.sync
// PTX-COUNT-4: st.volatile.shared
// AMD-LABEL: {{^}}_ZL10sum_instep
// AMD-COUNT-5: ds_write_b32
static __global__ void sum_instep(int *X) {
  __shared__ int S[64];
  int T = threadIdx.x;
  S[T] = X[T], S[T + 32] = 0;
  __syncthreads();
#pragma unroll
  for (int D = 16; D; D /= 2)
    if (blockDim.x >= 2 * D)
      S[T] += S[T + D];
  __syncthreads();
  X[T] = S[T];
}

// Unrolled, this would show its addresses.
// PTX-LABEL: .entry _ZL4loop
// PTX: add{{(.rn)?}}.f32
// PTX-NOT: add{{(.rn)?}}.f32
// AMD-LABEL: {{^}}_ZL4loop
// AMD: v_add_f32
// AMD-NOT: v_add_f32
static __global__ void loop(float *X) {
  __shared__ float S[64];
  int T = threadIdx.x;
  S[T] = X[T], S[T + 32] = 0;
  __syncthreads();
  for (int D = blockDim.x / 2; D; D /= 2)
    S[T] += S[T + D];
  __syncthreads();
  X[T] = S[T];
}

// The facts make these one address, but it is not the lane's own.
// PTX-LABEL: .entry _ZL12elect_instep
// PTX: ld.volatile.shared
// AMD-LABEL: {{^}}_ZL12elect_instep
// AMD: ds_read_b32
static __global__ void elect_instep(int *Won) {
  __shared__ unsigned Tags[4];
  Tags[threadIdx.y] = threadIdx.x;
  Won[threadIdx.x] = Tags[0] == threadIdx.x;
}

// No lane can see what another does here, so nothing is held in order.
// PTX-LABEL: .entry _ZL5apart
// PTX-NOT: volatile
// PTX: ret;
// AMD-LABEL: {{^}}_ZL5apart
// AMD: global_store_dwordx3
static __global__ void apart(int *Planes, int *Records, int N, int Fields) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  Planes[I] += 1;
  Planes[I + N] += Planes[I];
#pragma unroll
  for (int Field = 0; Field < 3; ++Field)
    if (Field < Fields)
      Records[3 * I + Field] = I;
}

int main() {
  int *Row = allocate<int>(256), *Warp = allocate<int>(32);
  for (int I = 0; I < 256; ++I)
    Row[I] = Warp[I % 32] = 1;
  prefix<<<1, 256>>>(Row);
  sum_instep<<<1, 32>>>(Warp);
  printf("the scan ends with %d, and the warp sums %d\n", Row[255], Warp[0]);
  loop<<<1, 32>>>(allocate<float>(32));
  elect_instep<<<1, 32>>>(allocate<int>(32));
  apart<<<4, 64>>>(allocate<int>(512), allocate<int>(768), 256, 3);
}
