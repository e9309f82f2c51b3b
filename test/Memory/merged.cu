// Which kernels have their threads merged, and what their code then is.
// REQUIRES: cuda13
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{build} = subarch-clang++ %with-runtime -O2 --subarch-bounds=specialized -Rpass=subarch %keep-asm -c %s
// DEFINE: %{remarks} = FileCheck %s --implicit-check-not=merging
// RUN: %{build} --target-subarchs=sm_90 --cuda-path=%cuda13 2>&1 | %{remarks}
// RUN: cat *sm_90.s | FileCheck %s --check-prefix=PTX
// RUN: %{build} --target-subarchs=gfx90a 2>&1 | %{remarks}
// RUN: cat *gfx90a.s | FileCheck %s --check-prefix=AMD

#include "runtime.h"

#ifdef __AMDGCN__
#define REGISTER "+v"
#else
#define REGISTER "+r"
#endif
#define KERNEL(Name, T, ...)                                                   \
  extern "C" __global__ void Name(T *Y, const T *X, int N) {                   \
    if (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N) {                \
      __VA_ARGS__;                                                             \
    }                                                                          \
  }                                                                            \
  void run_##Name(T *Y, const T *X, int N) {                                   \
    Name<<<(N + 255) / 256, 256>>>(Y, X, N);                                   \
  }

// CHECK: copy 'specialized0_axpy' for block 256,1,1, grid 4..8388607,{{.*}} 0:ptr%16=0,1:ptr%16=0
// CHECK-SAME: with 256*grid.x*grid.y*grid.z >= 1048576, merging threads by 4; {{.*}} 32 bytes in flight against 8, and for each element 25% of the accesses
// PTX-LABEL: .entry specialized0_axpy(
// PTX-COUNT-2: ld.global.{{v4..32|v2..64}}
// PTX: st.global.{{v4..32|v2..64}}
// AMD-LABEL: specialized0_axpy:
// AMD-COUNT-2: global_load_dwordx4
// AMD: global_store_dwordx4
KERNEL(axpy, float, Y[I] += 2 * X[I])
// CHECK: 'specialized0_doubles' {{.*}} >= 524288, merging threads by 2
KERNEL(doubles, double, Y[I] = X[I])
// CHECK: 'specialized0_shorts' {{.*}} >= 2097152, merging threads by 8
KERNEL(shorts, short, Y[I] = X[I] + 1)
// CHECK: 'specialized0_gathers' {{.*}} merging threads by 4
KERNEL(gathers, int, Y[I] = X[I] < 0 ? 0 : X[X[I]])
// CHECK: 'specialized0_ranges' {{.*}} merging threads by 4
KERNEL(ranges, int, if (I >= N / 3) Y[I] = X[I])

KERNEL(loops, int, while (Y[I] > X[I]) Y[I] /= 3)
KERNEL(waits, int, Y[I] = X[I]; __syncthreads())
KERNEL(shares, int, __shared__ int Row[256]; Row[I % 256] = X[I];
       Y[I] = Row[I % 256 ^ 1])
KERNEL(shuffles, int, Y[I] = fromNeighbour(X[I]))
KERNEL(counts, int, Y[I] = X[I]; atomicAdd(Y, 1))
KERNEL(insists, int, Y[I] = ((const volatile int *)X)[I])
KERNEL(assembles, int, int V = X[I]; asm("" : REGISTER(V)); Y[I] = V)
KERNEL(strides, int, Y[I] = X[2 * I])
KERNEL(scatters, int, Y[X[I]] = I)
KERNEL(filters, int, if (X[I]) Y[I] = 1)
KERNEL(shifts, int, Y[I + 1] = X[I])

// CHECK: 'specialized0_rows' {{.*}} merging threads by 4 if that divides 2:i32;
extern "C" __global__ void rows(float *Y, int Width, int Pitch) {
  if (int X = blockIdx.x * blockDim.x + threadIdx.x; X < Width)
    Y[blockIdx.y * Pitch + X] *= 2;
}
void runRows(float *Y, int Width, int Pitch, int Height) {
  rows<<<dim3((Width + 127) / 128, Height), 128>>>(Y, Width, Pitch);
}

// Its launch would no longer fill a GPU.
extern "C" __global__ void few(float *Y) {
  Y[blockIdx.x * blockDim.x + threadIdx.x] *= 2;
}
void runFew(float *Y) { few<<<4095, 256>>>(Y); }
