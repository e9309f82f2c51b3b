// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each thread solves a small dense system in registers.
#include "harness.h"

constexpr int Order = 9;

static __global__ void solve(const double *In, double *Out, int Systems) {
  int S = blockIdx.x * blockDim.x + threadIdx.x;
  double M[Order][Order + 1];
#pragma unroll
  for (int Cell = 0; Cell < Order * (Order + 1); ++Cell)
    M[Cell / (Order + 1)][Cell % (Order + 1)] =
        In[Cell * Systems + S] + (Cell % (Order + 2) ? 0 : 4000);
#pragma unroll
  for (int Pivot = 0; Pivot < Order; ++Pivot)
#pragma unroll
    for (int Row = 0; Row < Order; ++Row) {
      double Factor = Row == Pivot ? 0 : M[Row][Pivot] / M[Pivot][Pivot];
#pragma unroll
      for (int Column = Pivot; Column <= Order; ++Column)
        M[Row][Column] -= Factor * M[Pivot][Column];
    }
#pragma unroll
  for (int Row = 0; Row < Order; ++Row)
    Out[Row * Systems + S] = M[Row][Order] / M[Row][Row];
}

int main() {
  int Systems = atRunTime(1 << 18, 256);
  double *In = buffer<double>(Systems * Order * (Order + 1)),
         *Out = buffer<double>(Systems * Order);
  measure("solver", Out, Systems * Order,
          [&] { solve<<<Systems / 64, 64>>>(In, Out, Systems); });
}
