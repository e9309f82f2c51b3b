// An ordinary program, in CUDA or HIP.
#include <cmath>
#include <cstdio>
#include <vector>

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define cudaMalloc hipMalloc
#endif

__global__ void __launch_bounds__(256) wave(float *X) {
  X[blockIdx.x * blockDim.x + threadIdx.x] = sinf(threadIdx.x);
}

int main(int Argc, char **) {
  std::vector<float> Host(1024);
  float *X;
  if (Argc > 1 && !cudaMalloc(&X, Host.size() * sizeof(float)))
    wave<<<4, 256>>>(X);
  std::puts("started");
}
