// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Needs a little over N registers.
template <int N> __device__ inline void work(volatile float *X) {
  float Live[N];
#pragma unroll
  for (int I = 0; I < N; ++I)
    Live[I] = X[threadIdx.x];
#pragma unroll
  for (int I = N; I--;)
    X[threadIdx.x] = Live[I];
}
