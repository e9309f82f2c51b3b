// A label in assembly is global to the file, so its code cannot be repeated.
// DEFINE: %{cxx} = subarch-clang++ --subarch-freestanding --target-subarchs=gfx942 -O2 -c %s -o %t.o \
// DEFINE:   --subarch-bounds=specialized --subarch-max-copies=1 -Rpass=subarch -Rpass-missed=subarch
// RUN: %{cxx} 2>&1 | FileCheck %s
// LLVM 23 does not unroll the loop below.
// RUN: %if !llvm-23+ %{ %{cxx} -DUNROLLED 2>&1 | FileCheck %s --check-prefix=UNROLLED --implicit-check-not=error: %}
// RUN: %if !llvm-23+ %{ %{cxx} -DUNROLLED --offload-new-driver 2>&1 | FileCheck %s --check-prefix=UNROLLED --implicit-check-not=error: %}

// CHECK: 'named' on gfx942: no copy {{.*}}: its inline assembly defines a symbol
__global__ void named(int *X) {
  asm volatile("s_nop 0\nagain: s_nop 0");
  X[threadIdx.x] = blockDim.x;
}

// CHECK-DAG: 'numbered' on gfx942: copy 'specialized1_numbered'
__global__ void numbered(int *X) {
  asm volatile("1: s_nop 0\nfresh%=: s_nop 0" ::);
  X[threadIdx.x] = blockDim.x;
}

// Nor may a function with a label get a private copy for its callers' bounds.
// CHECK-DAG: 'caller' on gfx942: block 64,1,1
__device__ __attribute__((noinline, used)) int labelled() {
  asm volatile("once: s_nop 0");
  return blockDim.x;
}
static __global__ void caller(int *X) { *X = labelled(); }

// UNROLLED: 'looped' on gfx942: no bound proved: its file does not compile with the bounds
static __global__ void looped() {
#ifdef UNROLLED
  for (unsigned I = 0; I < blockDim.x; I += 32)
    asm volatile("each: s_nop 0");
#endif
}

void launch(int *X) {
  named<<<1, 64>>>(X);
  numbered<<<1, 64>>>(X);
  caller<<<1, 64>>>(X);
  looped<<<1, 64>>>();
}
