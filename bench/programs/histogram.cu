// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "harness.h"

static __global__ void histogram(const unsigned char *In, unsigned *Bins,
                                 int N) {
  __shared__ unsigned Local[256];
  for (int B = threadIdx.x; B < 256; B += blockDim.x)
    Local[B] = 0;
  __syncthreads();
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += gridDim.x * blockDim.x)
    atomicAdd(&Local[In[I]], 1U);
  __syncthreads();
  for (int B = threadIdx.x; B < 256; B += blockDim.x)
    atomicAdd(&Bins[B], Local[B]);
}

int main() {
  int N = atRunTime(1 << 26, 300000);
  auto *In = buffer<unsigned char>(N);
  auto *Bins = buffer<unsigned>(256);
  measure("histogram", Bins, 256,
          [&] { histogram<<<1024, 256>>>(In, Bins, N); });
}
