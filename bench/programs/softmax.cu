// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "harness.h"

#include "block_reduce.h"

static __global__ void softmax(const float *In, float *Out, int Columns) {
  In += blockIdx.x * Columns;
  float Most = -1e30f, Sum = 0;
  for (int C = threadIdx.x; C < Columns; C += blockDim.x)
    Most = fmaxf(Most, In[C]);
  Most = blockReduce(Most, [](float A, float B) { return fmaxf(A, B); });
  for (int C = threadIdx.x; C < Columns; C += blockDim.x)
    Sum += expf(In[C] - Most);
  Sum = blockSum(Sum);
  for (int C = threadIdx.x; C < Columns; C += blockDim.x)
    Out[blockIdx.x * Columns + C] = expf(In[C] - Most) / Sum;
}

int main() {
  int Rows = atRunTime(16384, 6), Columns = atRunTime(1024);
  float *In = buffer<float>(Rows * Columns),
        *Out = buffer<float>(Rows * Columns);
  measure("softmax", Out, Rows * Columns,
          [&] { softmax<<<Rows, 128>>>(In, Out, Columns); });
}
