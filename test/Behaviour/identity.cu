// Each reason to refuse a private stub and a copy.
// REQUIRES: cuda13
// RUN: subarch-clang++ %with-runtime --cuda-path=%cuda13 --target-subarchs=sm_90 -O2 --subarch-private-templates -c %s -o %t.o \
// RUN:   --subarch-bounds=specialized --subarch-max-copies=1 -Rpass-missed=subarch 2>&1 | FileCheck %s
// RUN: llvm-nm -C %t.o | FileCheck %s --check-prefix=STUBS --implicit-check-not=specialized1
// STUBS: t void __device_stub__harmless<int>

#include "runtime.h"

#define KERNEL(Name) template <typename T> __global__ void Name(T *X)

// CHECK: 'variable<int>' {{.*}} must stay shared, since it may run from another file's image
// CHECK: 'variable<int>' {{.*}} no copy {{.*}} another file's image
__constant__ int Scale;
KERNEL(variable) { X[threadIdx.x] = Scale; }

// CHECK: 'function<int>' {{.*}} must stay shared, since it may run from another file's image
inline __device__ void target() {}
KERNEL(function) { ((void (**)())X)[threadIdx.x] = target; }

// CHECK: 'named<int>' {{.*}} must stay shared, since it may run from another file's image
KERNEL(named) { asm("ld.const.u32 %0, [Scale];" : "=r"(X[threadIdx.x])); }

// CHECK: 'indirect<int>' {{.*}} must stay shared, since it calls code that is out of sight
KERNEL(indirect) { ((void (**)())X)[threadIdx.x](); }

// CHECK: 'mapped<int>' {{.*}} must stay shared, since it uses clusters
// CHECK: 'mapped<int>' {{.*}} no copy {{.*}} it uses clusters
KERNEL(mapped) {
  __shared__ int Own;
  X[threadIdx.x] = *(int *)__nvvm_mapa(&Own, 1);
}

// CHECK: 'waiting<int>' {{.*}} must stay shared, since its blocks may wait for each other
KERNEL(waiting) {
  while (atomicAdd(X, 0) < blockDim.x) {
  }
}

// CHECK: 'set<int>' {{.*}} must stay shared, since this file sets attributes
// CHECK: 'set<int>' {{.*}} no copy {{.*}} this file sets attributes
KERNEL(set) { X[threadIdx.x] = 1; }

// CHECK: 'together<int>' {{.*}} must stay shared, since it is launched cooperatively
KERNEL(together) { X[threadIdx.x] = 1; }

// CHECK-NOT: 'harmless<int>' {{.*}} no bound
KERNEL(harmless) {
  static constexpr int Table[] = {3, 1, 4};
  for (int I = threadIdx.x; I < 999; I += blockDim.x)
    atomicAdd(X + I, Table[I % 3]);
}

void launch(int *X) {
  variable<<<1, 64>>>(X);
  function<<<1, 64>>>(X);
  named<<<1, 64>>>(X);
  indirect<<<1, 64>>>(X);
  mapped<<<1, 64>>>(X);
  waiting<<<1, 64>>>(X);
  cudaFuncSetAttribute((void *)set<int>, ClusterWidth, 2);
  set<<<2, 64>>>(X);
  cudaLaunchCooperativeKernel((void *)together<int>, 1, 64, 0, 0, 0);
  harmless<<<1, 64>>>(X);
}
