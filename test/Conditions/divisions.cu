// Each kind of division by an argument, with the dividends and divisors at the
// ends of their types. A divisor that is not positive runs the original.
// REQUIRES: stand-in, cuda13
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{run} = %levels --levels=specialized %with-runtime -I%S/Inputs %s
// RUN: %if llvm-21+ %{ %{run} --target-subarchs=sm_90 --cuda-path=%cuda13 | FileCheck %s %}
// RUN: %{run} --target-subarchs=gfx90a | FileCheck %s
// RUN: %{run} --target-subarchs=gfx90a -Xarch_host -O0 | FileCheck %s
// Before LLVM 21, NVIDIA's copies still divide.
// RUN: %if !llvm-21+ %{ %{run} --target-subarchs=sm_90 --cuda-path=%cuda13 | grep 'all levels agree' %}
// CHECK: specialized: 58 launches, 47 of copies
// CHECK: all levels agree

// DEFINE: %{build} = subarch-clang++ %with-runtime -I%S/Inputs -O2 -c %s --subarch-bounds=specialized %keep-asm
// RUN: %{build} --target-subarchs=sm_90 --cuda-path=%cuda13
// RUN: %if llvm-21+ %{ sed -n '/entry.*specialized/,/^}/p' divisions-cuda-nvptx64-nvidia-cuda-sm_90.s | FileCheck %s --check-prefix=PTX --implicit-check-not=div. --implicit-check-not=rem. %}
// PTX-DAG: mul.hi.u64
// PTX-DAG: mul.hi.s64
// RUN: %{build} --target-subarchs=gfx90a
// RUN: sed -n '/^_Z.*specialized.*:/,/s_endpgm/p' divisions-hip-amdgcn-amd-amdhsa-gfx90a.s | FileCheck %s --check-prefix=AMD --implicit-check-not=v_rcp
// AMD-DAG: v_mul_hi_u32
// AMD-DAG: v_mul_hi_i32

// The host passes the same arguments to every target.
// RUN: %{build} --target-subarchs=sm_80,sm_90 --cuda-path=%cuda13 -DONLY=900 -Rpass=subarch 2>&1 | FileCheck %s --check-prefix=TWO
// TWO-COUNT-2: copy 'specialized1_cell' for block 64,1,1, grid {{[0-9.,]+}}, arguments {{[^d]*}}; from

#include "far.h"

template <typename T> __global__ void divide(T *Numbers, T D, bool Divides) {
  T X = Numbers[threadIdx.x];
  if (Divides)
    Numbers[threadIdx.x] = X / D, Numbers[threadIdx.x + 64] = X % D;
}

__global__ void cell(int *Out, int W, int H) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
#if defined(ONLY) && ONLY != __CUDA_ARCH__
  Out[I] = I / W;
#else
  Out[I] = I % W + 100 * (I / W % H) + 10000 * (I / (W * H));
#endif
}

template <typename T> void hint(T *Numbers, T D, bool Divides) {
  divide<<<1, 64>>>(Numbers, D, Divides);
}
template void hint(int *, int, bool);
template void hint(unsigned *, unsigned, bool);
template void hint(long *, long, bool);
template void hint(unsigned long *, unsigned long, bool);

void hintCell(int *Out, int N, int W, int H) { cell<<<N, 64>>>(Out, W, H); }

template <typename T> static void tryAll() {
  using Bits = unsigned long;
  constexpr Bits Top = Bits(1) << (8 * sizeof(T) - 1);
  const Bits Divisors[] = {1,       2,     3,       7,           641,
                           65536,   65537, Top / 2, Top / 2 + 1, Top - 2,
                           Top - 1, 0,     Top};
  for (Bits D : Divisors) {
    T *Numbers = allocate<T>(128);
    const Bits Near[] = {0,
                         D,
                         -D,
                         Top,
                         (Top - 1) / (D | !D) * D,
                         (2 * Top - 1) / (D | !D) * D,
                         0x9e3779b97f4a7c15,
                         2 * D};
    for (int I = 0; I < 64; ++I)
      Numbers[I] = T(Near[I / 8] + I % 8 - 4);
    launchFar(divide<T>, 1, 64, Numbers, T(D), D != 0);
  }
}

int main() {
  tryAll<int>();
  tryAll<unsigned>();
  tryAll<long>();
  tryAll<unsigned long>();
  const int Sizes[][2] = {{1, 1},  {7, 3},  {46340, 46340},
                          {-7, 3}, {7, -3}, {-7, -3}};
  for (auto [W, H] : Sizes)
    launchFar(cell, 2, 64, allocate<int>(128), W, H);
}
