// A narrower bound keeps the cap on registers that the kernel had.
// REQUIRES: cuda13
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{cxx} = subarch-clang++ %with-runtime --cuda-path=%cuda13 --target-subarchs=sm_90 -O2 -c %s -save-temps -Xcuda-ptxas -v
// DEFINE: %{ptx} = FileCheck %s --input-file=caps-nvptx-cuda-nvptx64-nvidia-cuda-sm_90.s
// RUN: %{cxx} --subarch-bounds=specialized 2>&1 | FileCheck %s --check-prefix=USED
// RUN: %{ptx} --check-prefixes=CHECK,FREE,COPY
// USED: Compiling entry function 'specialized1_exported'
// USED: Used 32 registers

// RUN: %{cxx} -Xcuda-ptxas --maxrregcount=40 && %{ptx} --check-prefixes=CHECK,FLAG
// RUN: %{cxx} -Xcuda-ptxas -maxrregcount -Xcuda-ptxas 40 && %{ptx} --check-prefixes=CHECK,FLAG
// RUN: echo '-maxrregcount 40' > options && %{cxx} -Xcuda-ptxas -optf=options && %{ptx} --check-prefixes=CHECK,FLAG

// No directive can repeat these, so the kernels get none.
// RUN: %{cxx} -Xcuda-ptxas --maxrregcount=archmin && %{ptx} --check-prefix=UNSTATED
// RUN: %{cxx} -Xcuda-ptxas --maxntid=1024 && %{ptx} --check-prefix=UNSTATED
// UNSTATED-NOT: {{reqntid|maxnreg}}

// A facts file's bounds are caps too.
// RUN: echo '{"version":1,"kernels":[{"name":"unbounded","max_threads":512,"min_blocks_per_sm":2}]}' > facts.json
// RUN: %{cxx} --subarch-facts=facts.json && %{ptx} --check-prefix=FILE

#include "runtime.h"

// CHECK-LABEL: .entry _ZL9twoBlocks
// CHECK: .reqntid 256, 1, 1
// CHECK: .maxnreg 32
static __global__ void __launch_bounds__(1024, 2) twoBlocks() {}
// CHECK-LABEL: .entry _ZL8oneBlock
// CHECK: .maxnreg 96
static __global__ void __launch_bounds__(640) oneBlock() {}
// ptxas ignores its flag for a kernel with a bound.
// CHECK-LABEL: .entry _ZL8uncapped
// CHECK-NOT: .maxnreg
static __global__ void __launch_bounds__(256) uncapped() {}
// CHECK-LABEL: .entry _ZL9unbounded
// CHECK: .reqntid 256, 1, 1
// FREE-NOT: .maxnreg
// FLAG: .maxnreg 40
// FILE: .entry _ZL9unbounded
// FILE: .maxnreg 64
static __global__ void unbounded() {}
// CHECK-LABEL: .entry exported
// COPY-LABEL: .entry specialized1_exported
// COPY: .maxnreg 32
extern "C" __global__ void __launch_bounds__(1024, 2)
    exported(unsigned *X, int N) {
  X[0] = heavy<40>(X + 1, N);
}

void launch(unsigned *X, int N) {
  twoBlocks<<<1, 256>>>();
  oneBlock<<<1, 64>>>();
  uncapped<<<1, 64>>>();
  unbounded<<<1, 256>>>();
  exported<<<1, 256>>>(X, N);
}
