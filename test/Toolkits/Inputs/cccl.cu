#include <cub/block/block_reduce.cuh>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

__global__ void sum(int *X) {
  using Reduce = cub::BlockReduce<int, 128>;
  __shared__ Reduce::TempStorage Storage;
  X[blockIdx.x] = Reduce(Storage).Sum(X[threadIdx.x]);
}

int main() {
  thrust::device_vector<int> X(128, 1);
  sum<<<1, 128>>>(X.data().get());
  return thrust::reduce(X.begin(), X.end()) != 255;
}
