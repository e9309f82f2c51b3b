// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "harness.h"

template <typename T> __global__ void reduce(const T *In, T *Out, int N) {
  __shared__ T Partial[1024];
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  Partial[threadIdx.x] = I < N ? In[I] : 0;
  __syncthreads();
  for (int Stride = blockDim.x / 2; Stride > 0; Stride /= 2) {
    if (threadIdx.x < Stride)
      Partial[threadIdx.x] += Partial[threadIdx.x + Stride];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    Out[blockIdx.x] = Partial[0];
}

int main() {
  int N = atRunTime(1 << 24, 5000), Blocks = (N + 255) / 256;
  float *In = buffer<float>(N), *Out = buffer<float>(Blocks);
  measure("reduce", Out, Blocks, [&] { reduce<<<Blocks, 256>>>(In, Out, N); });
}
