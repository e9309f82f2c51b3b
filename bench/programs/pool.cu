// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "harness.h"

static __global__ void maxPool(const float *In, float *Out, int Side,
                               int Window, int Stride) {
  int OutSide = (Side - Window) / Stride + 1;
  int X = blockIdx.x * blockDim.x + threadIdx.x,
      Y = blockIdx.y * blockDim.y + threadIdx.y;
  if (X >= OutSide || Y >= OutSide)
    return;
  float Most = 0;
  for (int DY = 0; DY < Window; ++DY)
    for (int DX = 0; DX < Window; ++DX)
      Most = fmaxf(Most, In[(Y * Stride + DY) * Side + X * Stride + DX]);
  Out[Y * OutSide + X] = Most;
}

int main() {
  int Side = atRunTime(4097, 81), OutSide = (Side - 3) / 2 + 1,
      Tiles = (OutSide + 15) / 16;
  float *In = buffer<float>(Side * Side),
        *Out = buffer<float>(OutSide * OutSide);
  measure("pool", Out, OutSide * OutSide, [&] {
    maxPool<<<dim3(Tiles, Tiles), dim3(16, 16)>>>(In, Out, Side, 3, 2);
  });
}
