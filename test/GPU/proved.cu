// REQUIRES: gpu, cuda13
// RUN: subarch-clang++ --cuda-path=%cuda13 --offload-arch=native -O2 %s -o %t && %t | FileCheck %s
// RUN: subarch-clang++ --cuda-path=%cuda13 --offload-arch=native -O0 --subarch-check %s -o %t && %t | FileCheck %s
// CHECK: 130816 no error

#include <cstdio>

static __global__ void sum(int *Total) {
  __shared__ int Partial[256];
  Partial[threadIdx.x] = blockIdx.x * blockDim.x + threadIdx.x;
  __syncthreads();
  for (unsigned Stride = blockDim.x / 2; Stride; Stride /= 2) {
    if (threadIdx.x < Stride)
      Partial[threadIdx.x] += Partial[threadIdx.x + Stride];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    atomicAdd(Total, Partial[0]);
}

int main() {
  int *Total;
  cudaMallocManaged(&Total, sizeof(int));
  *Total = 0;
  sum<<<2, 256>>>(Total);
  cudaError_t Status = cudaDeviceSynchronize();
  std::printf("%d %s\n", *Total, cudaGetErrorString(Status));
}
