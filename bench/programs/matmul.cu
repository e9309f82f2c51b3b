// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Its sizes are constants already, so no gain is expected.
#include "harness.h"

template <int Tile>
__global__ void __launch_bounds__(Tile *Tile)
    multiply(const float *A, const float *B, float *C, int N) {
  __shared__ float Left[Tile][Tile], Right[Tile][Tile];
  int TX = threadIdx.x, TY = threadIdx.y, X = blockIdx.x * Tile + TX,
      Y = blockIdx.y * Tile + TY;
  float Sum = 0;
  for (int Base = 0; Base < N; Base += Tile) {
    Left[TY][TX] = A[Y * N + Base + TX];
    Right[TY][TX] = B[(Base + TY) * N + X];
    __syncthreads();
    for (int K = 0; K < Tile; ++K)
      Sum += Left[TY][K] * Right[K][TX];
    __syncthreads();
  }
  C[Y * N + X] = Sum;
}

int main() {
  int N = atRunTime(2048, 64);
  float *A = buffer<float>(N * N), *B = buffer<float>(N * N + 1),
        *C = buffer<float>(N * N);
  measure("matmul", C, N * N, [&] {
    multiply<16><<<dim3(N / 16, N / 16), dim3(16, 16)>>>(A, B, C, N);
  });
}
