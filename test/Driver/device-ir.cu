// Device IR goes out, through opt, and back into the program.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s k.cu
// DEFINE: %{cxx} = subarch-clang++ --subarch-freestanding -O2
// DEFINE: %{out} = %{cxx} --cuda-device-only -emit-llvm -S k.cu
// RUN: %{out} --target-subarchs=gfx90a:xnack+,gfx1100,sm_90 -o k.ll
// RUN: sed s/1234567/7654321/ k-gfx90a:xnack+.ll | opt -passes=instcombine -o a.bc
// RUN: sed s/1234567/7654321/ k-gfx1100.ll > b.ll
// RUN: sed s/1234567/7654321/ k-sm_90.ll | opt -passes=instcombine -o c.bc

// The proofs still apply, and the host reaches the edited kernels.
// RUN: %{cxx} --subarch-device-ir=a.bc k.cu %mock-runtime -no-hip-rt -o program -MD && ./program
// RUN: llvm-objdump -d 1.image | FileCheck %s --check-prefix=AMD
// RUN: llvm-readelf --notes 1.image | FileCheck %s --check-prefix=NOTES
// RUN: grep -c '"image":1' launches.jsonl | grep 2 && grep -q a.bc program.d
// AMD: 0x74cbb1
// NOTES-DAG: .max_flat_workgroup_size: 64
// NOTES-DAG: .max_flat_workgroup_size: 32

// RUN: %{cxx} --subarch-device-ir=a.bc --subarch-device-ir=b.ll --subarch-bounds=off -c k.cu -save-temps -g
// RUN: FileCheck %s --check-prefix=AMD < k-hip-amdgcn-amd-amdhsa-gfx1100.s
// RUN: %{cxx} --subarch-device-ir=c.bc --cuda-device-only -S k.cu -o - | grep 7654321
// RUN: %if cuda13 %{ %{cxx} --cuda-path=%cuda13 --subarch-device-ir=c.bc -c k.cu -save-temps %}
// RUN: %if cuda13 %{ FileCheck %s --check-prefix=PTX < k-cuda-nvptx64-nvidia-cuda-sm_90.s %}
// PTX: .reqntid 64, 1, 1
// PTX: 7654321

// DEFINE: %{back} = not %{cxx} -c -o bad.o --subarch-device-ir=a.bc
// RUN: %{back} k.cu --target-subarchs=gfx1100 2>&1 | FileCheck %s --check-prefix=TARGET
// TARGET: error: --subarch-device-ir=a.bc: it is for gfx90a:xnack+, which is not among the targets
// RUN: %{back} k.cu --target-subarchs=gfx90a:xnack+,gfx1100 2>&1 | FileCheck %s --check-prefix=LACK
// LACK: 'k.cu' needs such a file for gfx1100 too
// RUN: cp a.bc twin.bc && %{back} k.cu --subarch-device-ir=twin.bc 2>&1 | FileCheck %s --check-prefix=TWIN
// TWIN: 'a.bc' has the same source and target; keep one
// RUN: %{back} %s 2>&1 | FileCheck %s --check-prefix=SOURCE
// RUN: mkdir other && cp k.cu other && %{back} other/k.cu 2>&1 | FileCheck %s --check-prefix=SOURCE
// SOURCE: it comes from 'k.cu', which is no CUDA or HIP source of this command
// RUN: mkdir far && cd far && %{cxx} --subarch-device-ir=../a.bc -c %t/k.cu && cd ..
// RUN: %{back} k.cu -Xclang -disable-llvm-passes 2>&1 | FileCheck %s --check-prefix=PASSES
// PASSES: a pass puts it in place; remove -disable-llvm-passes
// RUN: %{back} k.cu -DCONSTANT 2>&1 | FileCheck %s --check-prefix=STALE
// RUN: %{back} k.cu -DWIDE 2>&1 | FileCheck %s --check-prefix=STALE
// STALE: it lacks 'Table' as the source defines it; write it again
// RUN: %{back} k.cu -DMORE 2>&1 | FileCheck %s --check-prefix=MORE
// MORE: it lacks 'more()' as the source defines it
// RUN: sed -E 's/define [a-z ]*(amdgpu_kernel void @_ZL4mark)/define internal \1/' b.ll > hidden.ll
// RUN: not %{cxx} -c -o bad.o --subarch-device-ir=hidden.ll k.cu 2>&1 | grep "it lacks 'mark(int.)'"
// RUN: %if llvm-22+ %{ %if cuda13 %{ %{out} --target-subarchs=sm_101 -o old.ll && not %{cxx} --cuda-path=%cuda13 \
// RUN:   -c -o bad.o --subarch-device-ir=old.ll k.cu 2>&1 | grep "is compiled for sm_110; write its IR" %} %}
// RUN: %{out} --target-subarchs=gfx90a --subarch-whole-program -o a.bc
// RUN: %{back} k.cu 2>&1 | FileCheck %s --check-prefix=PROVED
// PROVED: it already has facts from launches; write it with --subarch-bounds=declared
// RUN: echo nonsense > a.bc && %{back} k.cu 2>&1 | FileCheck %s --check-prefix=BROKEN
// BROKEN: error: --subarch-device-ir: a.bc:1:
// RUN: test ! -e bad.o

#ifdef WIDE
__device__ long Table[4];
#elif defined(CONSTANT)
__constant__ int Table[4];
#else
__device__ int Table[4];
#endif
#ifdef MORE
__global__ void more() {}
#endif

static __global__ void mark(int *X) {
  X[blockDim.x] = 1234567;
  X[0] = Table[0];
}
template <int N> __global__ void other(int *X) { *X = N + blockDim.x; }

int main() {
  mark<<<1, 64>>>(nullptr);
  other<1><<<1, 32>>>(nullptr);
}
