// How the grid relates to a count, and branches that the launch decides. Each
// pair of launches lies on both sides of one condition.
// REQUIRES: stand-in, cuda13
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{run} = %levels --levels=specialized %with-runtime -I%S/Inputs %s --subarch-max-copies=1
// RUN: %{run} --target-subarchs=sm_90 --cuda-path=%cuda13 | grep 'all levels agree'
// RUN: FileCheck %s < specialized.jsonl
// RUN: %{run} --target-subarchs=gfx90a | grep 'all levels agree'
// RUN: FileCheck %s < specialized.jsonl

// DEFINE: %{build} = subarch-clang++ %with-runtime -I%S/Inputs -O2 -c %s --subarch-bounds=specialized %keep-asm
// RUN: %{build} --target-subarchs=sm_90 --cuda-path=%cuda13 -Rpass=subarch 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: FileCheck %s --check-prefix=PTX < grids-cuda-nvptx64-nvidia-cuda-sm_90.s
// RUN: %{build} --target-subarchs=gfx90a
// RUN: FileCheck %s --check-prefix=AMD < grids-hip-amdgcn-amd-amdhsa-gfx90a.s

#include "far.h"

// REMARK: copy 'specialized1_stride'{{.*}} with 64*grid.x >= 1:i32;
// PTX-LABEL: .entry _Z19specialized1_stride
// PTX: bra
// PTX-NOT: bra
// PTX: ret;
// AMD-LABEL: _Z19specialized1_stridePii:
// AMD: s_cbranch
// AMD-NOT: s_cbranch
// AMD: s_endpgm
__global__ void stride(int *Out, int N) {
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += gridDim.x * blockDim.x)
    Out[I] += I + 1;
}

// REMARK: copy 'specialized1_exact'{{.*}} with 1:i32 >= 64*grid.x;
// PTX-LABEL: .entry _Z18specialized1_exact
// PTX-NOT: setp
// PTX: ret;
// AMD-LABEL: _Z18specialized1_exactPii:
// AMD-NOT: v_cmp
// AMD: s_endpgm
__global__ void exact(int *Out, int N) {
  if (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N)
    Out[I] = I + 1;
}

__global__ void quads(int *Out, int N) {
  for (long I = blockIdx.x * blockDim.x + threadIdx.x; I < N / 4;
       I += gridDim.x * blockDim.x)
    Out[I] += 1;
}

__global__ void plane(int *Out, int W, int H) {
  if (int I = blockIdx.x * blockDim.x + threadIdx.x; I < W * H)
    Out[I] = I / 8 + W;
}

// REMARK: copy 'specialized1_ordered'{{.*}} with 2:i32 >= 1:i32{{.*}};
__global__ void ordered(int *Out, int Low, int High) {
  Out[threadIdx.x] = Low <= High ? blockDim.x : Out[threadIdx.x + 64] + 1;
}

// Nothing says how the grid relates to N, or what a flag is.
// REMARK: copy 'specialized{{.}}_open'
// REMARK-NOT: with
// REMARK-SAME: ; from
__global__ void open(int *Out, int N, int Flag) {
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += gridDim.x * blockDim.x)
    Out[I] += Flag ? 1 : 2;
}

void hints(int *Out, int N, int M) {
  stride<<<(N + 63) / 64, 64>>>(Out, N);
  exact<<<N / 64, 64>>>(Out, N);
  quads<<<(N / 4 + 63) / 64, 64>>>(Out, N);
  plane<<<N * M / 64, 64>>>(Out, N, M);
  ordered<<<1, 64>>>(Out, N, N + M);
  open<<<2, 64>>>(Out, N, M);
}

int main() {
  auto New = [] { return allocate<int>(256); };
  // CHECK: specialized1_stride
  // CHECK-NEXT: _Z6stride
  // CHECK-NEXT: specialized1_stride
  // CHECK-NEXT: _Z6stride
  // CHECK-NEXT: _Z6stride
  for (int N : (int[]){128, 129, 1, -1, -2147483647 - 1})
    launchFar(stride, 2, 64, New(), N);
  // CHECK-NEXT: specialized1_exact
  // CHECK-NEXT: _Z5exact
  // CHECK-NEXT: specialized1_exact
  // CHECK-NEXT: _Z5exact
  for (int N : (int[]){128, 127, 2147483647, -128})
    launchFar(exact, 2, 64, New(), N);
  // CHECK-NEXT: specialized1_quads
  // CHECK-NEXT: _Z5quads
  for (int N : (int[]){515, 516})
    launchFar(quads, 2, 64, New(), N);
  // CHECK-NEXT: specialized1_plane
  // CHECK-NEXT: _Z5plane
  // CHECK-NEXT: _Z5plane
  launchFar(plane, 2, 64, New(), 16, 8);
  launchFar(plane, 2, 64, New(), 127, 1);
  launchFar(plane, 2, 64, New(), -16, -8);
  // CHECK-NEXT: specialized1_ordered
  // CHECK-NEXT: _Z7ordered
  launchFar(ordered, 1, 64, New(), 5, 5);
  launchFar(ordered, 1, 64, New(), 5, 4);
  // CHECK-NEXT: specialized1_open
  // CHECK-NEXT: specialized1_open
  launchFar(open, 2, 64, New(), 250, 0);
  launchFar(open, 2, 64, New(), 3, 1);
}
