// Merged threads and batched loops give their originals' results, on both sides of each boundary.
// REQUIRES: gpu, cuda13
// RUN: subarch-clang++ --cuda-path=%cuda13 --offload-arch=native -O3 --subarch-bounds=specialized \
// RUN:   -Rpass=subarch %s -o %t 2>&1 | FileCheck %s --check-prefix=COPIES
// RUN: %t | FileCheck %s
// COPIES-DAG: specialized0_axpy{{.*}} merging threads by 4
// COPIES-DAG: specialized0_halve{{.*}} merging threads by 8
// COPIES-DAG: specialized0_swap{{.*}} merging threads by 4
// COPIES-DAG: specialized1_total{{.*}} batched loops 1
// CHECK: 0 of {{[0-9]+}} launches are wrong

#include <cstdio>
#include <cuda_fp16.h>
#include <vector>

__global__ void axpy(float *Y, const float *X, int N) {
  if (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N)
    Y[I] = 2 * X[I] + Y[I];
}

__global__ void halve(half *Y, int N) {
  if (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N)
    Y[I] = __float2half(__half2float(Y[I]) / 2);
}

// In place, it counts on a warp's loads coming before its stores.
__global__ void swap(float *Y, const float *X, int N) {
  if (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N)
    Y[I] = X[I ^ 5];
}

__global__ void total(float *__restrict__ Y, const float *X, int N) {
  float Sum = 0;
  for (int I = threadIdx.x; I < N; I += blockDim.x)
    Sum = Sum / 2 + X[I];
  Y[threadIdx.x] = Sum;
}

static int Launches, Wrong;

/// Launches on the numbers 0 to 250 in turn, and checks more than it may touch.
template <typename T, typename Launch, typename Expected>
static void check(int N, Launch Run, Expected Of) {
  std::vector<T> Host(N + 2048);
  for (size_t I = 0; I < Host.size(); ++I)
    Host[I] = float(I % 251);
  T *Device;
  cudaMalloc(&Device, Host.size() * sizeof(T));
  cudaMemcpy(Device, Host.data(), Host.size() * sizeof(T), cudaMemcpyDefault);
  Run(Device);
  bool IsWrong = cudaMemcpy(Host.data(), Device, Host.size() * sizeof(T),
                            cudaMemcpyDefault) ||
                 cudaGetLastError();
  for (int I = 0; I < int(Host.size()); ++I)
    IsWrong |= float(Host[I]) != Of(I, float(I % 251));
  cudaFree(Device);
  ++Launches;
  Wrong += IsWrong;
}

static void tryCount(int N, int Skew) {
  int Blocks = (N + 255) / 256;
  auto Tripled = [&](int I, float Old) {
    return I >= Skew && I < N + Skew ? 3 * Old : Old;
  };
  check<float>(
      N, [&](float *Y) { axpy<<<Blocks, 256>>>(Y + Skew, Y + Skew, N); },
      Tripled);
  check<float>(
      N,
      [&](float *Y) {
        const cudaLaunchConfig_t Config = {dim3(Blocks), dim3(256)};
        cudaLaunchKernelEx(&Config, axpy, Y + Skew, Y + Skew, N);
      },
      Tripled);
  check<half>(
      N, [&](half *Y) { halve<<<Blocks, 256>>>(Y, N); },
      [&](int I, float Old) { return I < N ? Old / 2 : Old; });
  check<float>(
      N, [&](float *Y) { swap<<<Blocks, 256>>>(Y, Y, N); },
      [&](int I, float Old) { return I < N ? float((I ^ 5) % 251) : Old; });
  int Few = N % 4096;
  check<float>(
      Few, [&](float *Y) { total<<<1, 256>>>(Y, Y + 251 * 2, Few); },
      [&](int I, float Old) {
        float Sum = 0;
        for (int J = I; J < Few; J += 256)
          Sum = Sum / 2 + J % 251;
        return I < 256 ? Sum : Old;
      });
}

int main() {
  for (int Base : {1 << 20, 1 << 21})
    for (volatile int Near : {-257, -256, -1, 0, 1, 2, 255, 769, 1023, 1025})
      tryCount(Base + Near, Near == 2);
  std::printf("%d of %d launches are wrong\n", Wrong, Launches);
}
