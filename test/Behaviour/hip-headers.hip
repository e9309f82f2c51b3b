// threadIdx is a constant in these headers, but no state that files could share.
// REQUIRES: hip
// RUN: subarch-clang++ --rocm-path=%hip --target-subarchs=gfx90a -O2 --subarch-private-templates -Rpass=subarch -c %s -o %t.o 2>&1 | %strict %s
// CHECK: remark: kernel 'sweep<int>' on gfx90a: block 64,1,1

#include <hip/hip_runtime.h>

template <typename T> __global__ void sweep(T *X) {
  for (int I = threadIdx.x; I < 999; I += blockDim.x) {
    atomicAdd(X + I, 1);
    __syncthreads();
  }
}

void launch(int *X) { sweep<<<1, 64>>>(X); }
