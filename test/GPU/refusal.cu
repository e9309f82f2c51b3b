// Proofs under nvcc rest on this: the runtime refuses a launch that breaks a kernel's block or bound.
// REQUIRES: gpu, nvcc
// RUN: echo '{"version":1,"kernels":[{"name":"exact","block":[64,2,1]},{"name":"most","max_threads":64}]}' > %t.json
// RUN: subarch-nvcc --cuda-path=%cuda13 -arch=native --subarch-facts=%t.json %s -o %t && %t | FileCheck %s

#include <cstdio>

__global__ void exact(int *Count) { atomicAdd(Count, 1); }
__global__ void most(int *Count) { atomicAdd(Count, 1); }

static void launch(void (*volatile Kernel)(int *), dim3 Block) {
  int *Count, Threads = 0;
  cudaMalloc(&Count, sizeof(int));
  cudaMemset(Count, 0, sizeof(int));
  Kernel<<<1, Block>>>(Count);
  const char *Answer = cudaGetLastError() ? "refused" : "taken";
  cudaMemcpy(&Threads, Count, sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("%u,%u %s: %d threads\n", Block.x, Block.y, Answer, Threads);
}

int main() {
  // CHECK: 64,2 taken: 128 threads
  // CHECK-COUNT-4: refused: 0 threads
  for (dim3 Block : {dim3(64, 2), dim3(128), dim3(64), dim3(64, 3), dim3(1)})
    launch(exact, Block);
  // CHECK: 64,1 taken: 64 threads
  // CHECK: 65,1 refused: 0 threads
  launch(most, 64);
  launch(most, 65);
}
