// Arguments that a facts file declares.
// REQUIRES: stand-in
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{list} =
// DEFINE: %{facts} = echo '{"version":1,"kernels":[{"name":"k","arguments":[%{list}]}]}' > f.json
// DEFINE: %{cxx} = subarch-clang++ %with-runtime -O2 %s --subarch-facts=f.json --target-subarchs=gfx90a
// REDEFINE: %{list} = {"index":0,"align":256},{"index":1,"value":16},{"index":2,"offset":4,"value":{"min":0,"max":99}},{"index":3,"value":4294967295}
// RUN: %{facts} && %{cxx} --cuda-device-only -S -o - | FileCheck %s --check-prefix=AMD --implicit-check-not=v_rcp
// RUN: %device -x cuda %with-runtime -O2 %s --subarch-facts=f.json --target-subarchs=sm_80 -S -o - | FileCheck %s --check-prefix=PTX --implicit-check-not=div.
// AMD: global_store_dword
// PTX: st.global

// RUN: %{cxx} --cuda-device-only -S -emit-llvm -o k.ll
// RUN: %opt -passes='print<subarch-bounds>' -disable-output k.ll 2>&1 | FileCheck %s --check-prefix=ANALYSIS
// ANALYSIS: arguments: 0:ptr%16=0,1:i32=16,2+4:i32=0..99,3:i32=-1

// RUN: %{cxx} --subarch-check -fpass-plugin=%build/test-bin/libKeepIR.so -c -o k.o
// RUN: clang++ k.o %link-stand-in && ./a.out | FileCheck %s --check-prefix=CHECKED
// CHECKED: 0 0 719 719 719 719

// A launch in sight that breaks one draws a warning, and the facts are not used.
// RUN: %{cxx} -DBROKEN -c %keep-asm 2>&1 | %strict %s --check-prefix=BROKEN
// RUN: grep -q v_rcp declared-hip-amdgcn-amd-amdhsa-gfx90a.s
// BROKEN: warning: {{.*}}this launch of 'k' has argument 1:i32=15, but f.json declares 1:i32=16; correct one of them

// DEFINE: %{fails} = %{facts} && not %{cxx} -c -o bad.o 2> log && test ! -e bad.o && grep -F < log
// REDEFINE: %{list} = {"index":4,"value":1}
// RUN: %{fails} "kernel 'k': it has no argument 4; its 4 arguments are counted from 0 (from f.json)"
// REDEFINE: %{list} = {"index":2,"offset":2,"value":1}
// RUN: %{fails} "no field of its argument 2 starts at offset 2"
// REDEFINE: %{list} = {"index":0,"value":1}
// RUN: %{fails} "its argument 0 is no integer"
// REDEFINE: %{list} = {"index":1,"align":16}
// RUN: %{fails} "its argument 1 is no pointer"
// REDEFINE: %{list} = {"index":1,"value":4294967296}
// RUN: %{fails} "its argument 1 has 32 bits, which cannot hold that 'value'"
// REDEFINE: %{list} = {"index":1,"value":{"min":-5,"max":4000000000}}
// RUN: %{fails} "cannot hold that 'value'"
// REDEFINE: %{list} = {"index":0,"align":8}
// RUN: %{fails} "expected 16 or a multiple of it"
// REDEFINE: %{list} = {"index":1}
// RUN: %{fails} "give either 'value', for an integer, or 'align', for a pointer"
// REDEFINE: %{list} = {"index":1,"value":{"min":1}}
// RUN: %{fails} "'max'"
// REDEFINE: %{list} = {"index":1,"value":1},{"index":1,"value":2}
// RUN: %{fails} "an earlier entry gives this argument another value"

#include "runtime.h"

struct Pair {
  int A, B;
};

__global__ void k(int *X, int N, Pair P, unsigned Mask) {
  X[threadIdx.x] = (int(threadIdx.x) / N + P.B) & Mask;
}

int main() {
  int *X = allocate<int>(80);
#ifdef BROKEN
  k<<<1, 64>>>(X, 15, {}, ~0U);
#endif
  static volatile int Launches[][4] = {{0, 16, 0, -1},   {4, 16, 99, -1},
                                       {1, 16, 0, -1},   {0, 17, 0, -1},
                                       {0, 16, 100, -1}, {0, 16, 0, -2}};
  for (auto &L : Launches) {
    k<<<1, 64>>>(X + L[0], L[1], {0, L[2]}, L[3]);
    printf("%d ", cudaGetLastError());
  }
}
