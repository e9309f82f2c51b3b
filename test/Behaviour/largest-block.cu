// A bound changes maxThreadsPerBlock, so a file that reads it gets no smaller one.
// REQUIRES: cuda13, hip
// DEFINE: %{cxx} = subarch-clang++ -O2 --subarch-whole-program --cuda-device-only -S %s -o - -w
// RUN: %{cxx} --cuda-path=%cuda13 --target-subarchs=sm_80 | FileCheck %s --check-prefix=PTX
// RUN: %{cxx} --rocm-path=%hip --target-subarchs=gfx90a | FileCheck %s --check-prefix=AMD

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define cudaFuncAttributes hipFuncAttributes
#define cudaFuncGetAttributes(To, Kernel)                                      \
  hipFuncGetAttributes(To, (const void *)Kernel)
#endif

// PTX-LABEL: .entry _ZL5sized
// PTX-NOT: ntid 256
// AMD: .max_flat_workgroup_size: 1024
// AMD-NEXT: .name: _ZL5sized
static __global__ void sized(float *X) { X[threadIdx.x] = 1; }

// PTX-LABEL: .entry _ZL6handed
// PTX-NOT: ntid 256
// AMD: .max_flat_workgroup_size: 1024
// AMD-NEXT: .name: _ZL6handed
static __global__ void handed(float *X) { X[threadIdx.x] = 2; }

// PTX-LABEL: .entry _ZL7counted
// PTX: .reqntid 256
// AMD: .max_flat_workgroup_size: 256
// AMD: .name: _ZL7counted
static __global__ void counted(float *X) { X[threadIdx.x] = 3; }

void show(const cudaFuncAttributes &);

int run(float *X) {
  cudaFuncAttributes A, B, C;
  cudaFuncGetAttributes(&A, sized);
  unsigned Block = A.maxThreadsPerBlock / 4;
  Block = Block > 256 ? 256 : Block;
  sized<<<16, Block>>>(X);
  cudaFuncGetAttributes(&B, handed);
  show(B);
  handed<<<16, 256>>>(X);
  cudaFuncGetAttributes(&C, counted);
  counted<<<16, 256>>>(X);
  return C.numRegs;
}
