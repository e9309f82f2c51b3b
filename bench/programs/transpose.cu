// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "harness.h"

template <typename T> __global__ void transpose(const T *In, T *Out, int Side) {
  __shared__ T Tile[32][33];
  for (int Row = threadIdx.y; Row < 32; Row += blockDim.y)
    Tile[Row][threadIdx.x] =
        In[(blockIdx.y * 32 + Row) * Side + blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  for (int Row = threadIdx.y; Row < 32; Row += blockDim.y)
    Out[(blockIdx.x * 32 + Row) * Side + blockIdx.y * 32 + threadIdx.x] =
        Tile[threadIdx.x][Row];
}

int main() {
  int Side = atRunTime(4096, 96);
  float *In = buffer<float>(Side * Side), *Out = buffer<float>(Side * Side);
  measure("transpose", Out, Side * Side, [&] {
    transpose<<<dim3(Side / 32, Side / 32), dim3(32, 8)>>>(In, Out, Side);
  });
}
