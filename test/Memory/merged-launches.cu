// Launches on both sides of each of a merged copy's conditions leave the original's memory.
// REQUIRES: stand-in, cuda13
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{levels} = %levels --levels=specialized %with-runtime %s
// RUN: %{levels} --target-subarchs=sm_90 --cuda-path=%cuda13 | FileCheck %s --check-prefix=SAME
// RUN: FileCheck %s < specialized.jsonl
// RUN: %{levels} --target-subarchs=gfx90a | FileCheck %s --check-prefix=SAME
// RUN: FileCheck %s < specialized.jsonl
// SAME: all levels agree

#include "runtime.h"

__global__ void mix(int *Y, const int *X, int Width, int Pitch) {
  if (int Column = blockIdx.x * blockDim.x + threadIdx.x; Column < Width) {
    int I = blockIdx.y * Pitch + Column;
    Y[I] = X[I] * 3 + threadIdx.x * 5 + blockIdx.x * 7 + gridDim.x;
  }
}

// In place, each warp must load before it stores.
__global__ void swap_instep(int *Y, const int *X, int N) {
  if (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N)
    Y[I] = X[I ^ 5];
}

static int *numbers() {
  int *All = allocate<int>(4096);
  for (int I = 0; I < 4096; ++I)
    All[I] = I * I;
  return All;
}

[[gnu::noinline]] void launch(int *Y, int *X, int Blocks, int Rows, int Width,
                              int Pitch) {
  mix<<<dim3(Blocks, Rows), 32>>>(Y, X, Width, Pitch);
}

[[gnu::noinline]] void swap(int *Y, int *X, int N) {
  swap_instep<<<(N + 31) / 32, 32>>>(Y, X, N);
}

int main() {
  // CHECK: "grid":[3,1,1]{{.*}}specialized1_mix
  // CHECK: "grid":[1,1,1]{{.*}}specialized0_mix
  // CHECK: "grid":[2,1,1]{{.*}}specialized0_mix
  for (volatile int Blocks = 3; Blocks < 6; Blocks = Blocks + 1)
    launch(numbers(), numbers(), Blocks, 1, 500, 0);
  // CHECK-COUNT-7: "grid":[2,2,1]{{.*}}specialized0_mix
  const volatile int Widths[] = {0, 1, 127, 128, 129, 255, 256};
  for (int Width : Widths)
    launch(numbers(), numbers(), 8, 2, Width, 260);
  // CHECK-COUNT-3: "grid":[8,2,1]{{.*}}specialized1_mix
  volatile int One = 1;
  launch(numbers(), numbers(), 8, 2, 256, 261 + One);
  launch(numbers() + 2 * One, numbers(), 8, 2, 256, 260);
  launch(numbers(), numbers() + One, 8, 2, 256, 260);

  // CHECK: "grid":[3,2,1]{{.*}}specialized0_mix
  int *Y = numbers(), Width = 270, Pitch = 272;
  void *All[] = {&Y, &Y, &Width, &Pitch};
  static const LaunchConfig Config = {dim3(9, 2), dim3(32)};
  cudaLaunchKernelExC(&Config, (const void *)mix, All);

  // CHECK-COUNT-3: specialized0_swap_instep
  for (volatile int N = 250; N < 265; N = N + 6) {
    Y = numbers();
    swap(Y, Y, N);
  }
}
