// The stand-in itself computes what a GPU would.
// REQUIRES: stand-in, cuda13
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %levels --levels=inferred %with-runtime %s --target-subarchs=sm_90 --cuda-path=%cuda13 | FileCheck %s
// RUN: %levels --levels=inferred %with-runtime %s --target-subarchs=gfx90a | FileCheck %s
// RUN: %levels --levels=inferred %with-runtime %s --target-subarchs=gfx1100 -O0 | FileCheck %s

#include "runtime.h"

struct Range {
  char First;
  long Step;
};

static __global__ void sum(Range R, bool Twice, int *Total) {
  __shared__ int Part[128];
  Part[threadIdx.x] = R.First + (blockIdx.x * 128 + threadIdx.x) * R.Step;
  __syncthreads();
  for (int Stride = 64; Stride; Stride /= 2) {
    if (threadIdx.x < Stride)
      Part[threadIdx.x] += Part[threadIdx.x + Stride];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    atomicAdd(Total, Part[0] << Twice);
}

static __global__ void swap(int *Out) {
  Out[threadIdx.x] = fromNeighbour(threadIdx.x * 10);
}

__device__ int Counter = 5;
static __global__ void count() { atomicAdd(&Counter, 1); }

/// Each block keeps its own shared memory while the others run.
static __global__ void meet(unsigned *Arrived, int *Out) {
  extern __shared__ int Own[];
  Own[threadIdx.x] = blockIdx.x;
  waitForGrid(Arrived);
  Out[blockIdx.x] = Own[blockDim.x - 1 - threadIdx.x];
}

int main() {
  int *Out = allocate<int>(128);
  // CHECK: sum 294912
  sum<<<3, 128>>>({1, 2}, true, Out);
  printf("sum %d\n", Out[0]);
  // CHECK-NEXT: swapped 10 0 1270 1260
  swap<<<1, 128>>>(Out);
  printf("swapped %d %d %d %d\n", Out[0], Out[1], Out[126], Out[127]);
  // CHECK-NEXT: counted 53
  count<<<dim3(2, 2), dim3(2, 3, 2)>>>();
  cudaMemcpyFromSymbol(Out, &Counter, sizeof(int), 0);
  printf("counted %d\n", Out[0]);
  // CHECK-NEXT: met 0 1 2
  meet<<<3, 64, 256>>>(allocate<unsigned>(1), Out);
  printf("met %d %d %d\n", Out[0], Out[1], Out[2]);
  // CHECK-NEXT: refused 9
  count<<<1, dim3(64, 32)>>>();
  printf("refused %d\n", cudaGetLastError());
  // CHECK: all levels agree
}
