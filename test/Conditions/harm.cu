// Facts must not make code longer for nothing.
// TIER: release
// REQUIRES: cuda13
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{cxx} = subarch-clang++ --subarch-freestanding -O3 -c %s %keep-asm
// DEFINE: %{nvidia} = %{cxx} --target-subarchs=sm_90 --cuda-path=%cuda13
// RUN: %{nvidia} && FileCheck %s --check-prefix=PTX < harm-cuda-nvptx64-nvidia-cuda-sm_90.s
// RUN: %{cxx} --target-subarchs=gfx90a && FileCheck %s --check-prefix=AMD < harm-hip-amdgcn-amd-amdhsa-gfx90a.s
// RUN: %{nvidia} --subarch-bounds=specialized -Rpass=subarch -Rpass-missed=subarch 2>&1 | grep copy | FileCheck %s --check-prefix=COPY

// With a constant step, this would be unrolled.
// PTX-LABEL: .entry _ZL4rows
// PTX: .reqntid 256
// PTX: %ntid.x
// PTX: st.global
// PTX-NOT: st.global
// PTX: ret;
// AMD-LABEL: _ZL4rowsPfPKfi:
// AMD: global_store
// AMD-NOT: global_store
// AMD: s_endpgm
static __global__ void rows(float *Out, const float *In, int N) {
  for (int I = threadIdx.x; I < N; I += blockDim.x)
    Out[blockIdx.x * N + I] = In[blockIdx.x * N + I];
}

// Here the step fixes the number of rounds.
// PTX-LABEL: .entry _ZL4tile
// PTX-NOT: %ntid.x
// PTX: ret;
static __global__ void tile(float *Out, int N) {
  for (int I = threadIdx.x; I < N; I += blockDim.x)
    Out[I] = 0;
}

// Neighbours share one address, and nothing is summed in 64 bits but addresses.
// PTX-LABEL: .entry _ZL6smooth
// PTX-NOT: cvt.{{.}}64
// PTX: ret;
// RUN: %if llvm-22+ && !llvm-23+ %{ %{nvidia} && FileCheck %s --check-prefix=SHARES < harm-cuda-nvptx64-nvidia-cuda-sm_90.s %}
// SHARES-LABEL: .entry _ZL6smooth
// SHARES: ld.global{{.*}} [[[ROW:%rd[0-9]+]]];
// SHARES-NEXT: ld.global{{.*}} [[[ROW]]+4];
static __global__ void smooth(float *Out, const float *In, int W, int H) {
  int Y = blockIdx.y * blockDim.y + threadIdx.y + 1,
      X = blockIdx.x * blockDim.x + threadIdx.x + 1;
  if (X < W - 1 && Y < H - 1)
    Out[Y * W + X] = In[Y * W + X] + In[Y * W + (X + 1)] + In[Y * W + (X - 1)] +
                     In[(Y + 1) * W + X] + In[(Y - 1) * W + X];
}

// A second copy would differ only in an axis that the kernel never reads.
// COPY: 'clear' on sm_90: copy 'specialized1_clear'
// COPY-NOT: specialized2_clear
__global__ void clear(float *P) {
  P[blockIdx.x * blockDim.x + threadIdx.x] = 0;
}

// An exact grid gives this nothing that a small one does not.
// COPY: 'same' on sm_90: no copy for block 64,1,1, grid 5,1,1: another copy serves
// COPY: 'same' on sm_90: copy 'specialized2_same'
__global__ void same(float *P) { P[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

// With a constant step this is unrolled, and the loop is still there.
// RUN: %{nvidia} --subarch-bounds=specialized -Rpass-missed=subarch 2>&1 | grep "'grows' on sm_90: no copy .*: it would be longer than the original"
__global__ void grows(float *P, int N, int Step) {
  for (int I = 0; I < N; I += Step)
    P[I] = P[I] * P[I] + 1;
}

// A copy must not cost a function the inlining that its one caller earns it.
// RUN: %{cxx} --target-subarchs=gfx90a --subarch-bounds=specialized -Rpass=subarch 2>&1 | grep -q specialized1_calls
// RUN: not grep s_swappc harm-hip-amdgcn-amd-amdhsa-gfx90a.s
#define TEN(X) X X X X X X X X X X
static __device__ float large(float X, const float *In) {
  TEN(TEN(TEN(X = X * X + *In++;)))
  return X;
}
__global__ void calls(float *P) { P[threadIdx.x] = large(blockDim.x, P + 64); }

void launch(float *Out, const float *In, int W, int H) {
  rows<<<H, 256>>>(Out, In, W);
  tile<<<1, 256>>>(Out, 1024);
  smooth<<<dim3((W + 13) / 16, (H + 13) / 16), dim3(16, 16)>>>(Out, In, W, H);
  clear<<<W / 64, 64>>>(Out);
  same<<<5, 64>>>(Out);
  calls<<<1, 64>>>(Out);
  grows<<<1, 1>>>(Out, W, 64);
}
