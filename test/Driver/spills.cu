// A stand-in for ptxas reports a spill for the kernels that have a bound, as the
// real one does for a few.
// REQUIRES: cuda13
// RUN: rm -rf %t && mkdir %t && cd %t && cp %S/Inputs/spilling-ptxas.py ptxas && chmod +x ptxas
// RUN: env PTXAS=%cuda13/bin/ptxas subarch-clang++ --subarch-freestanding --cuda-path=%cuda13 --ptxas-path=./ptxas \
// RUN:   --target-subarchs=sm_90 -O2 --subarch-private-templates -Rpass=subarch -Rpass-missed=subarch -c %s -o k.o 2>&1 | %strict %s
// RUN: llvm-nm -C k.o | grep 'W void __device_stub__worse<int>'
// RUN: env PTXAS=%cuda13/bin/ptxas subarch-clang++ --subarch-freestanding --cuda-path=%cuda13 --ptxas-path=./ptxas \
// RUN:   --target-subarchs=sm_90 -O2 --subarch-private-templates --subarch-bounds=specialized -c %s -o k.o -Rpass-missed=subarch 2>&1 \
// RUN:   | FileCheck %s --check-prefix=COPIES
// RUN: not grep -q specialized1_worse k.o && grep -q specialized1_exported k.o
// RUN: env PTXAS=%cuda13/bin/ptxas subarch-clang++ --subarch-freestanding --cuda-path=%cuda13 --ptxas-path=./ptxas \
// RUN:   --target-subarchs=sm_80,sm_90 -O2 --subarch-private-templates --subarch-bounds=specialized -c %s -o k.o -Rpass=subarch \
// RUN:   -Rpass-missed=subarch -Xcuda-fatbinary --compress=false 2>&1 | FileCheck %s --check-prefix=UNUSED \
// RUN:   --implicit-check-not=specialized1_worse
// RUN: not grep -q specialized1_worse k.o
// UNUSED: 'worse_copy' on sm_80: no copy for {{.*}}: it cannot have one on sm_90
// COPIES: remark: kernel 'worse_copy' on sm_90: no copy for {{.*}}: it would spill more than the original

// CHECK: remark: kernel 'worse_copy' on sm_90: no bound proved: other files
__global__ void worse_copy(int *X) { *X = blockDim.x; }
// CHECK: remark: kernel 'exported' on sm_90: no bound proved: other files
__global__ void exported(int *X) { *X = blockDim.x; }
// CHECK: remark: kernel 'always' on sm_90: block 64,1,1
static __global__ void always(int *X) { *X = blockDim.x; }
// CHECK: remark: kernel 'fine' on sm_90: block 64,1,1
static __global__ void fine(int *X) { *X = blockDim.x; }
// CHECK: remark: kernel 'worse<int>' on sm_90: no bound proved: it would spill more with its bound
template <typename T> __global__ void worse(T *X) { *X = blockDim.x; }

void launch(int *X) {
  worse_copy<<<1, 64>>>(X);
  exported<<<1, 64>>>(X);
  always<<<1, 64>>>(X);
  fine<<<1, 64>>>(X);
  worse<<<1, 64>>>(X);
}
