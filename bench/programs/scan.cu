// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "harness.h"

static __global__ void scan(const int *In, int *Out) {
  extern __shared__ int Rows[];
  int T = threadIdx.x, I = blockIdx.x * blockDim.x + T, From = 0;
  Rows[T] = In[I];
  __syncthreads();
  for (int Offset = 1; Offset < blockDim.x; Offset *= 2) {
    const int *Old = Rows + From * blockDim.x;
    From = 1 - From;
    Rows[From * blockDim.x + T] = Old[T] + (T >= Offset ? Old[T - Offset] : 0);
    __syncthreads();
  }
  Out[I] = Rows[From * blockDim.x + T];
}

int main() {
  int N = atRunTime(1 << 24, 2048), Threads = 512;
  int *In = buffer<int>(N), *Out = buffer<int>(N);
  measure("scan", Out, N, [&] {
    scan<<<N / Threads, Threads, 2 * Threads * sizeof(int)>>>(In, Out);
  });
}
