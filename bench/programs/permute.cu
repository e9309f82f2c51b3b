// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Index arithmetic on extents that only a profile can know.
#include "harness.h"

__global__ void toChannelsLast(const float *In, float *Out, int N, int C, int H,
                               int W) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I >= N * C * H * W)
    return;
  int Channel = I % C, X = I / C % W, Y = I / (C * W) % H,
      Image = I / (C * W * H);
  Out[I] = In[((Image * C + Channel) * H + Y) * W + X];
}

int main() {
  int N = atRunTime(32), C = atRunTime(3), Side = atRunTime(224, 13),
      Cells = N * C * Side * Side;
  float *In = buffer<float>(Cells), *Out = buffer<float>(Cells);
  measure("permute", Out, Cells, [&] {
    toChannelsLast<<<(Cells + 255) / 256, 256>>>(In, Out, N, C, Side, Side);
  });
}
