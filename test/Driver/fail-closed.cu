// What cannot be shown to be harmless is not used.
// REQUIRES: cuda13
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{cxx} = subarch-clang++ --subarch-freestanding --cuda-path=%cuda13 --target-subarchs=sm_90 -O2 \
// DEFINE:   --subarch-bounds=specialized --subarch-max-copies=1 -Rpass-missed=subarch -c %s -o k.o

// This ptxas says nothing of spills.
// RUN: printf '#!/bin/sh\nexec %cuda13/bin/ptxas "$@" 2>/dev/null\n' > ptxas && chmod +x ptxas
// RUN: %{cxx} --ptxas-path=./ptxas 2>&1 | FileCheck %s --check-prefixes=COPY,PROOF

// With this flag, it leaves the copy out.
// RUN: %{cxx} -Xcuda-ptxas --entry=exported,_ZL5localPi 2>&1 | FileCheck %s --check-prefix=COPY
// RUN: not grep -q specialized1 k.o

// COPY: 'exported' on sm_90: no copy {{.*}}: its registers and spills cannot be read
extern "C" __global__ void exported(int *X) { *X = blockDim.x; }
// PROOF: 'local' on sm_90: no bound proved: its registers and spills cannot be read
static __global__ void local(int *X) { *X = blockDim.x; }

void launch(int *X) {
  exported<<<1, 64>>>(X);
  local<<<1, 64>>>(X);
}
