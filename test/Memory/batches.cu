// Which loops ask for several rounds' data before they wait.
// REQUIRES: cuda13
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{build} = subarch-clang++ %with-runtime -O2 --subarch-bounds=specialized -Rpass=subarch %keep-asm -c %s
// RUN: %{build} --target-subarchs=sm_90 --cuda-path=%cuda13 2>&1 | FileCheck %s --implicit-check-not=batched
// RUN: cat *sm_90.s | FileCheck %s --check-prefix=PTX
// RUN: %{build} --target-subarchs=gfx90a 2>&1 | FileCheck %s --check-prefixes=CHECK,STEP --implicit-check-not=batched
// RUN: cat *gfx90a.s | FileCheck %s --check-prefix=AMD

#include "runtime.h"

#define KERNEL(Name, Restrict, Step, ...)                                      \
  extern "C" __global__ void Name(float *Restrict Y, const float *X, int N) {  \
    float Sum = 0;                                                             \
    for (int I = threadIdx.x; I < N; I += Step) {                              \
      __VA_ARGS__;                                                             \
    }                                                                          \
    Y[threadIdx.x] = Sum;                                                      \
  }                                                                            \
  void run_##Name(float *Y, const float *X, int N) {                           \
    Name<<<8, 256>>>(Y, X, N);                                                 \
  }

// The sum keeps its order.
// CHECK: 'specialized1_sums' {{.*}} batched loops 1; {{.*}} 16 bytes in flight against 4
// PTX-LABEL: .entry specialized1_sums(
// PTX: ld.global{{.*}} [[A:%[a-z0-9]+]],
// PTX-NOT: add{{.*}}f32
// PTX: ld.global{{.*}} [[B:%[a-z0-9]+]],
// PTX-NOT: add{{.*}}f32
// PTX: ld.global{{.*}} [[C:%[a-z0-9]+]],
// PTX-NOT: add{{.*}}f32
// PTX: ld.global{{.*}} [[D:%[a-z0-9]+]],
// PTX: add{{.*}}f32 [[S:%[a-z0-9]+]], {{.*}}[[A]]
// PTX: add{{.*}}f32 [[T:%[a-z0-9]+]], [[S]], [[B]];
// PTX: add{{.*}}f32 [[U:%[a-z0-9]+]], [[T]], [[C]];
// PTX: add{{.*}}f32 {{.*}}, [[U]], [[D]];
// AMD-LABEL: specialized1_sums:
// AMD: s_waitcnt vmcnt(3)
KERNEL(sums, , blockDim.x, Sum += X[I])
// CHECK: 'specialized1_stores' {{.*}} batched loops 1
KERNEL(stores, __restrict__, blockDim.x, Y[I] = X[I] + 1)
// CHECK: 'specialized1_gathers' {{.*}} batched loops 1
KERNEL(gathers, , blockDim.x, Sum += X[int(X[I])])
// ptxas unrolls it.
// STEP: 'specialized1_steady' {{.*}} batched loops 1
KERNEL(steady, , 256, Sum += X[I])

// Nothing says that this grid covers the count, so the loop stays.
// CHECK: 'specialized1_strides' {{.*}} batched loops 1
extern "C" __global__ void strides(float *__restrict__ Y, const float *X,
                                   int N) {
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += blockDim.x * gridDim.x)
    Y[I] = X[I] + 1;
}
void runStrides(float *Y, const float *X, int N, int Processors) {
  strides<<<4 * Processors, 256>>>(Y, X, N);
}

KERNEL(aliases, , blockDim.x, Y[I] = X[I] + 1)
KERNEL(updates, __restrict__, blockDim.x, Y[I] += X[I])
KERNEL(leaves, , blockDim.x, if (X[I] < 0) break; Sum += X[I])
KERNEL(skips, , blockDim.x, if (I % 3) Sum += X[I])
KERNEL(waits, , blockDim.x, Sum += X[I]; __syncthreads())
KERNEL(busy, , blockDim.x, Sum += X[I] * X[I + N] * X[I + 2 * N])
KERNEL(insists, , blockDim.x, Sum += ((const volatile float *)X)[I])
