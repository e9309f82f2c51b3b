#include "size.h"

static __global__ void proved(int *X) { X[threadIdx.x] = blockDim.x; }
template <typename T> __global__ void generic(T *X) { *X = blockDim.x; }
__global__ void exported(int *X) { *X = blockDim.x; }

void second();

int main() {
  proved<<<2, Threads>>>(nullptr);
  generic<float><<<3, Threads / 2>>>(nullptr);
  exported<<<4, 32>>>(nullptr);
  second();
}
