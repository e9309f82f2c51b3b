// Offsets of 32 bits on AMD, and aligned pointers on NVIDIA, each with launches
// on both sides of its boundary.
// REQUIRES: stand-in, cuda13
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{run} = %levels --levels=specialized %with-runtime -I%S/Inputs %s --subarch-max-copies=1
// RUN: %{run} --target-subarchs=gfx90a | FileCheck %s
// RUN: FileCheck %s --check-prefix=AMD-RUNS < specialized.jsonl
// RUN: %{run} --target-subarchs=sm_90 --cuda-path=%cuda13 | FileCheck %s
// RUN: FileCheck %s --check-prefix=PTX-RUNS < specialized.jsonl
// CHECK: 2 2 2 3 3 4 4
// CHECK: all levels agree

// DEFINE: %{build} = subarch-clang++ %with-runtime -I%S/Inputs -O2 -c %s --subarch-bounds=specialized %keep-asm
// RUN: %{build} --target-subarchs=gfx90a
// RUN: FileCheck %s --check-prefix=AMD < addresses-hip-amdgcn-amd-amdhsa-gfx90a.s
// RUN: %{build} --target-subarchs=sm_90 --cuda-path=%cuda13
// RUN: FileCheck %s --check-prefix=PTX < addresses-cuda-nvptx64-nvidia-cuda-sm_90.s

#include "far.h"

extern "C" void *mmap(void *, size_t, int, int, int, long);

// AMD-LABEL: _Z19specialized1_columnPii:
// AMD-NOT: v_addc
// AMD: global_store_dword v{{[0-9]+}}, v{{[0-9]+}}, s[
__global__ void column(int *Out, int Pitch) {
  Out[int(threadIdx.x) * Pitch] = blockDim.x;
}

// This offset is negative in one thread, so its address keeps 64 bits.
// AMD-LABEL: _Z19specialized1_beforePii:
// AMD: global_store_dword v[{{.*}}, off
__global__ void before(int *Out, int Pitch) {
  Out[(int(threadIdx.x) - 1) * Pitch] = blockDim.x + 1;
}

// AMD-LABEL: _Z17specialized1_walkPiii:
// AMD-NOT: v_addc
// AMD: global_store_dword v{{[0-9]+}}, v{{[0-9]+}}, s[
__global__ void walk(int *Out, int Rows, int Pitch) {
#pragma clang loop unroll(disable) vectorize(disable)
  for (int Row = 0; Row < Rows; ++Row)
    Out[Row * Pitch + int(threadIdx.x)] = blockDim.x + 2;
}

// PTX-LABEL: .entry _Z17specialized1_four
// PTX: ld.global.v4
__global__ void four(int *Out, const int *In) {
  const int *Mine = In + 4L * threadIdx.x;
  Out[threadIdx.x] = Mine[0] * Mine[1] + Mine[2] * Mine[3] + blockDim.x;
}

void hints(int *Out, const int *In, int Rows, int Pitch) {
  column<<<1, 2>>>(Out, Pitch);
  before<<<1, 2>>>(Out, Pitch);
  walk<<<1, 2>>>(Out, Rows, Pitch);
  four<<<1, 2>>>(Out, In);
}

int main() {
  // Private, anonymous and not reserved.
  constexpr long Half = 1L << 31;
  int *Middle = (int *)mmap(nullptr, 4 * Half, 3, 0x4022, -1, 0) + Half / 4;
  // AMD-RUNS: specialized1_column
  // AMD-RUNS-NEXT: _Z6column
  // AMD-RUNS-NEXT: _Z6column
  for (int Pitch : (int[]){(1 << 30) - 1, 1 << 30, -1}) {
    launchFar(column, 1, 2, Middle, Pitch);
    printf("%d ", Middle[Pitch]);
  }
  // AMD-RUNS-NEXT: specialized1_before
  // AMD-RUNS-NEXT: specialized1_before
  for (int Pitch : (int[]){1, 1 << 28}) {
    launchFar(before, 1, 2, Middle, Pitch);
    printf("%d ", Middle[-Pitch]);
  }
  // AMD-RUNS-NEXT: specialized1_walk
  // AMD-RUNS-NEXT: _Z4walk
  for (int Pitch : (int[]){(1 << 29) - 1, 1 << 29}) {
    launchFar(walk, 1, 2, Middle, 2, Pitch);
    printf("%d ", Middle[Pitch + 1]);
  }
  printf("\n");

  // PTX-RUNS: specialized1_four
  // PTX-RUNS-NEXT: _Z4four
  // PTX-RUNS-NEXT: _Z4four
  // PTX-RUNS-NEXT: specialized1_four
  int *In = allocate<int>(16);
  for (int I = 0; I < 16; ++I)
    In[I] = I;
  for (int Skip : (int[]){0, 1, 2, 4})
    launchFar(four, 1, 2, allocate<int>(2), (const int *)In + Skip);
}
