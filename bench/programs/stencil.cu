// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "harness.h"

__global__ void stencil(const float *In, float *Out, int Width, int Height) {
  extern __shared__ float Tile[];
  int Pitch = blockDim.x + 2, Cells = Pitch * (blockDim.y + 2);
  int Left = blockIdx.x * blockDim.x, Top = blockIdx.y * blockDim.y;
  for (int C = threadIdx.y * blockDim.x + threadIdx.x; C < Cells;
       C += blockDim.x * blockDim.y) {
    int X = Left + C % Pitch - 1, Y = Top + C / Pitch - 1;
    Tile[C] =
        X >= 0 && X < Width && Y >= 0 && Y < Height ? In[Y * Width + X] : 0;
  }
  __syncthreads();
  int C = (threadIdx.y + 1) * Pitch + threadIdx.x + 1;
  Out[(Top + threadIdx.y) * Width + Left + threadIdx.x] =
      Tile[C - 1] + Tile[C + 1] + Tile[C - Pitch] + Tile[C + Pitch] +
      4 * Tile[C];
}

int main() {
  int Side = atRunTime(4096, 96);
  float *In = buffer<float>(Side * Side), *Out = buffer<float>(Side * Side);
  dim3 Block(32, 8), Grid(Side / Block.x, Side / Block.y);
  measure("stencil", Out, Side * Side, [&] {
    stencil<<<Grid, Block, 34 * 10 * sizeof(float)>>>(In, Out, Side, Side);
  });
}
