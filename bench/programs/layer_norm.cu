// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "harness.h"

#include "block_reduce.h"

__global__ void layerNorm(const float *In, const float *Gain, float *Out,
                          int Width) {
  size_t Row = size_t(blockIdx.x) * Width;
  float Sum = 0, Squares = 0;
  for (int C = threadIdx.x; C < Width; C += blockDim.x) {
    Sum += In[Row + C];
    Squares += In[Row + C] * In[Row + C];
  }
  float Mean = blockSum(Sum) / Width;
  float Scale = rsqrtf(blockSum(Squares) / Width - Mean * Mean + 1e-5f);
  for (int C = threadIdx.x; C < Width; C += blockDim.x)
    Out[Row + C] = (In[Row + C] - Mean) * Scale + Gain[C];
}

int main() {
  int Tokens = atRunTime(16384, 6), Width = atRunTime(768);
  float *In = buffer<float>(Tokens * Width), *Gain = buffer<float>(Width),
        *Out = buffer<float>(Tokens * Width);
  measure("layer_norm", Out, Tokens * Width, [&] {
    layerNorm<<<Tokens, std::min(Width, 256)>>>(In, Gain, Out, Width);
  });
}
