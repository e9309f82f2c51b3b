// What launches prove of arguments at the default level, and what they do not.
// REQUIRES: stand-in, cuda13
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %levels %with-runtime %s --target-subarchs=sm_90 --cuda-path=%cuda13 | grep 'all levels agree'
// RUN: %levels --levels=inferred,specialized %with-runtime %s --target-subarchs=gfx90a | grep 'all levels agree'

// DEFINE: %{build} = subarch-clang++ %with-runtime -O2 -c %s %keep-asm -Rpass=subarch -fno-caret-diagnostics
// RUN: %{build} --target-subarchs=sm_90 --cuda-path=%cuda13 2>&1 | FileCheck %s --check-prefixes=CHECK,NVIDIA
// RUN: FileCheck %s --check-prefix=PTX < proved-cuda-nvptx64-nvidia-cuda-sm_90.s
// RUN: %{build} --target-subarchs=gfx90a 2>&1 | FileCheck %s --check-prefixes=CHECK,HIP
// RUN: FileCheck %s --check-prefix=AMD < proved-hip-amdgcn-amd-amdhsa-gfx90a.s

#include "runtime.h"

// CHECK: 'constant' {{.*}}, arguments 0:ptr%16=0,1:i32=16,2:i8=1 [
// PTX-LABEL: .entry _ZL8constant
// PTX-NOT: div.
// PTX: ret;
// AMD-LABEL: _ZL8constantPiib:
// AMD-NOT: v_rcp
// AMD: s_endpgm
static __global__ void constant(int *X, int N, bool Negates) {
  X[threadIdx.x] = (Negates ? -1 : 1) * int(threadIdx.x) / N;
}

// CHECK: 'ranged' {{.*}}, arguments 1:i32=3..9,2:i64=0..255 [
static __global__ void ranged(int *X, int N, long M) {
  X[threadIdx.x] = N / 2 + M / 4;
}

struct Small {
  short Tag;
  int Width, Height;
};
struct Large {
  int *Data;
  float Scale;
  Small Inner;
  long Steps[2];
};

// CHECK: 'fields' {{.*}}, arguments 0:i16=-2,0+4:i32=8,1:ptr%16=0,1+12:i16=1,1+16:i32=32,1+20:i32=0..7,1+24:i64=4,1+32:i64=5 [
// PTX-LABEL: .entry _ZL6fields
// PTX-NOT: {{div|rem}}.
// PTX: ret;
// AMD-LABEL: _ZL6fields5Small5Large:
// AMD-NOT: v_rcp
// AMD: s_endpgm
static __global__ void fields(Small S, Large L) {
  int I = threadIdx.x;
  L.Data[I] =
      I / S.Width + I % L.Inner.Width + I / L.Steps[0] + S.Tag * S.Height;
}

// A field that the kernel writes is no longer the launch's.
static __global__ void writes(Large L, int I) {
  L.Steps[I & 1] = threadIdx.x;
  L.Data[threadIdx.x] = L.Steps[0] + 100 * L.Steps[1];
}

// The bits around a bit-field, or past a union's small member, may be anything.
struct Partial {
  unsigned Low : 3, High : 29;
  union {
    char Byte;
    int Word;
  } Either;
};
// CHECK: 'partial' {{.*}}, arguments 0:ptr%16=0 [
static __global__ void partial(int *X, Partial P) {
  X[threadIdx.x] = P.Low + P.Either.Byte;
}

// CHECK: 'fallback' {{.*}}.cu:{{[0-9]+}} [
static __global__ void fallback(int *X) { X[threadIdx.x] = 1; }

// Another file could give the graph's node another N.
// CHECK: 'captured' {{.*}}.cu:{{[0-9]+}} [
static __global__ void captured(int *X, int N) { X[threadIdx.x] = N; }

// On AMD the grid of a huge N wraps, which proves nothing.
// NVIDIA: 'wide' {{.*}} 64*grid.x >= 1:i32
// HIP: 'wide'
// HIP-NOT: with
// HIP-SAME: [-Rpass
// PTX-LABEL: .entry _ZL4wide
// PTX: bra
// PTX-NOT: bra
// PTX: ret;
static __global__ void wide(int *X, int N) {
  for (long I = blockIdx.x * 64L + threadIdx.x; I < N; I += gridDim.x * 64L)
    X[I] += 1;
}

// Near the largest N, this I wraps after its first round, and so the loop stays.
// PTX-LABEL: .entry _ZL6narrow
// PTX-COUNT-2: bra
// PTX: ret;
static __global__ void narrow(int *X, int N) {
  for (int I = blockIdx.x * 64 + threadIdx.x; I < N; I += gridDim.x * 64)
    X[I] += 1;
}

// PTX-LABEL: .entry _ZL5whole
// PTX-NOT: setp
// PTX: ret;
static __global__ void whole(int *X, int N) {
  if (int I = blockIdx.x * 64 + threadIdx.x; I < N)
    X[I] += 1;
}

// An unsigned division gives a negative N a large grid, and so the test stays.
// PTX-LABEL: .entry _ZL8negative
// PTX: setp
// PTX: ret;
static __global__ void negative(int *X, int N) {
  if (int I = blockIdx.x * 64 + threadIdx.x; I < N)
    X[I] += 1;
}

template <typename Stream> void onStream(int *X, Stream Queue) {
  captured<<<1, 64, 0, Queue>>>(X, 5);
}

#ifdef __HIP__
template void onStream(int *, hipStream_t);
#else
template void onStream(int *, cudaStream_t);
#endif

volatile int Inputs[] = {1, 64, 65, 200, 0, -60};

int main() {
  int *X;
  cudaMalloc(&X, 4096);
  constant<<<1, 64>>>(X, 16, true);
  ranged<<<1, 64>>>(X + 65, Inputs[0] ? 3 : 9, Inputs[3] & 255);
  Large L = {X + 256, 1, {1, 32, Inputs[0] & 7}, {4, 5}};
  fields<<<1, 64>>>({-2, 8, Inputs[1]}, L);
  for (int I = 0; I < 2; ++I)
    writes<<<1, 64>>>({allocate<int>(64), 1, {}, {4, 5}}, Inputs[I]);
  Partial P;
  P.Low = Inputs[0], P.Either.Byte = Inputs[0];
  partial<<<1, 64>>>(X + 512, P);
  int *Spare = X + 601;
  cudaMalloc(&Spare, 256);
  fallback<<<1, 64>>>(Spare);
  for (int N : Inputs) {
    wide<<<(N + 63) / 64, 64>>>(allocate<int>(256), N);
    narrow<<<(N + 63) / 64, 64>>>(allocate<int>(256), N);
    whole<<<N / 64, 64>>>(allocate<int>(256), N);
    if (N >= 0 || !Inputs[0])
      negative<<<N / 64U, 64>>>(allocate<int>(256), N);
  }
}
