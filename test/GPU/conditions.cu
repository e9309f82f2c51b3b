// The real runtime passes a copy its reciprocals, and runs the original for a
// launch that misses a condition or is captured.
// REQUIRES: gpu, cuda13, llvm-21+
// DEFINE: %{clang} = subarch-clang++ --cuda-path=%cuda13 --offload-arch=native -O2 --subarch-bounds=specialized \
// DEFINE:   -Xlinker --wrap=cudaLaunchKernel %s -o %t
// RUN: %{clang} && %t | FileCheck %s
// RUN: %{clang} -fgpu-rdc && %t | FileCheck %s

#include <cstdio>
#include <cstring>
#include <vector>

extern "C" {
cudaError_t __real_cudaLaunchKernel(const void *, dim3, dim3, void **, size_t,
                                    cudaStream_t);

cudaError_t __wrap_cudaLaunchKernel(const void *Kernel, dim3 Grid, dim3 Block,
                                    void **Arguments, size_t Shared,
                                    cudaStream_t Stream) {
  const char *Name = "";
  cudaFuncGetName(&Name, Kernel);
  std::printf("%s ", std::strstr(Name, "specialized") ? "copy" : "original");
  return __real_cudaLaunchKernel(Kernel, Grid, Block, Arguments, Shared,
                                 Stream);
}
}

struct Sizes {
  char Tag;
  int Width;
  long Pitch;
};

static __host__ __device__ long cell(int I, Sizes S) {
  int Any = I * 0x9e3779b9U;
  return I / S.Width + Any % S.Width + unsigned(Any) / unsigned(S.Width) +
         long(I * 0xf1357aea2e62a9c5UL) / S.Pitch / 8;
}

__global__ void cells(long *Out, int N, Sizes S) {
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += gridDim.x * blockDim.x)
    Out[I] = cell(I, S);
}

void hint(long *Out, int N, Sizes S) {
  cells<<<(N + 255) / 256, 256>>>(Out, N, S);
}

void (*volatile Far)(long *, int, Sizes) = cells;

static void check(int N, Sizes S, bool IsCaptured = false) {
  static volatile int Blocks = 400, Threads = 256;
  long *Out;
  cudaStream_t Stream;
  cudaMalloc(&Out, N * sizeof(long));
  cudaStreamCreate(&Stream);
  if (IsCaptured)
    cudaStreamBeginCapture(Stream, cudaStreamCaptureModeGlobal);
  Far<<<Blocks, Threads, 0, Stream>>>(Out, N, S);
  if (IsCaptured) {
    cudaGraph_t Graph;
    cudaGraphExec_t Runnable;
    cudaStreamEndCapture(Stream, &Graph);
    cudaGraphInstantiate(&Runnable, Graph);
    cudaGraphLaunch(Runnable, Stream);
  }
  std::vector<long> Got(N);
  cudaMemcpy(Got.data(), Out, N * sizeof(long), cudaMemcpyDeviceToHost);
  int Wrong = 0;
  for (int I = 0; I < N; ++I)
    Wrong += Got[I] != cell(I, S);
  std::printf("%d wrong, %s\n", Wrong, cudaGetErrorString(cudaGetLastError()));
}

int main() {
  static volatile int Covered = 400 * 256, Widths[] = {1, 7, 2147483647, -7};
  // CHECK-COUNT-3: copy 0 wrong, no error
  // CHECK-COUNT-3: original 0 wrong, no error
  for (int Width : Widths)
    check(Covered, {0, Width, Width * 1000003L});
  check(Covered + 1, {0, Widths[1], Widths[1]});
  check(Covered, {0, Widths[1], Widths[1]}, true);
}
