// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Bound by memory, so no gain is expected.
#include "harness.h"

static __global__ void saxpy(float A, const float *X, const float *Y,
                             float *Out, int N) {
  if (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N)
    Out[I] = A * X[I] + Y[I];
}

int main() {
  int N = atRunTime(1 << 25, 5000);
  float *X = buffer<float>(N), *Y = buffer<float>(N + 1),
        *Out = buffer<float>(N);
  measure("saxpy", Out, N,
          [&] { saxpy<<<(N + 255) / 256, 256>>>(2, X, Y, Out, N); });
}
