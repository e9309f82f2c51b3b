// HIP's runtime puts a required block in place of the launch's, so a kernel that
// is to check its launch must require none.
// REQUIRES: stand-in
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: echo '{"version":1,"kernels":[{"name":"fill","block":256}]}' > facts.json
// DEFINE: %{cxx} = subarch-clang++ %with-runtime --target-subarchs=gfx90a -O2 %s --subarch-facts=facts.json
// RUN: %{cxx} --subarch-check -fpass-plugin=%build/test-bin/libKeepIR.so -c -o k.o
// RUN: clang++ k.o %link-stand-in && ./a.out | FileCheck %s
// RUN: %{cxx} --subarch-check --cuda-device-only -S -o - | not grep reqd_workgroup_size
// RUN: %{cxx} --cuda-device-only -S -o - | grep reqd_workgroup_size
// CHECK: 256 threads: 0
// CHECK: 128 threads: 719

#include "runtime.h"

__global__ void fill(int *X) { X[threadIdx.x] = blockDim.x; }

int main() {
  for (volatile int Threads = 256; Threads > 64; Threads = Threads / 2) {
    fill<<<2, Threads>>>(allocate<int>(256));
    printf("%d threads: %d\n", Threads, cudaGetLastError());
  }
}
