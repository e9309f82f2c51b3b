// With its bounds known, AMDGPU would unroll both loops, into 800 bodies.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: subarch-clang++ --subarch-freestanding --target-subarchs=gfx90a --subarch-bounds=specialized -O3 %keep-asm -c %s
// RUN: FileCheck %s < private-array-hip-amdgcn-amd-amdhsa-gfx90a.s
// CHECK: specialized1_sweep{{.*}}:
// CHECK: codeLenInByte = {{[0-9]?[0-9]?[0-9]?[0-9]$}}

__global__ void sweep(float *X, int N) {
  float Local[40];
  for (int I = 0; I < N; ++I)
    Local[I] = X[threadIdx.x + I];
  for (int I = 0; I < N; ++I)
    for (int J = I + 1; J < N; ++J)
      Local[J] += Local[I] / Local[J];
  X[threadIdx.x] = Local[N - 1];
}

void launch(float *X) { sweep<<<1, 64>>>(X, 40); }
