// RUN: split-file %S/Inputs/names.txt %t
// RUN: %device --target-subarchs=sm_80 --subarch-bounds=off -emit-llvm -c %s -o %t/k.bc
// RUN: %opt -passes='subarch-bounds<facts=%t/names.json>' -disable-output %t/k.bc 2>&1 | %strict %s --check-prefix=WARN
// RUN: %device --target-subarchs=sm_80 --subarch-facts=%t/names.json -O1 -S %s -o %t/k.s 2>&1 | count 0
// RUN: FileCheck %s < %t/k.s
// RUN: %device --target-subarchs=sm_80 --subarch-facts=%t/names.json -w -fgpu-rdc -O1 -S %s -o - | FileCheck %s

// WARN: warning: subarch: {{.*}}names.json: 'inner' matches no kernel; did you mean 'ns::inner'?
// WARN: warning: subarch: {{.*}}names.json: 'overlod' matches no kernel; did you mean 'overload'?

// CHECK-LABEL: .entry _Z8overloadPi
// CHECK: .reqntid 1, 1, 1
__global__ void overload(int *) {}
// CHECK-LABEL: .entry _Z8overloadPfi
// CHECK: .reqntid 2, 1, 1
__global__ void overload(float *, int) {}

// CHECK-LABEL: .entry _ZN2ns5innerEv
// CHECK: .reqntid 3, 1, 1
namespace ns {
__global__ void inner() {}
} // namespace ns

// CHECK-LABEL: .entry _ZN12_GLOBAL__N_16hiddenEv
// CHECK: .reqntid 4, 1, 1
namespace {
__global__ void hidden() {}
} // namespace

// CHECK-LABEL: .entry _Z4tileIfLi1EEvv
// CHECK: .reqntid 5, 1, 1
// CHECK-LABEL: .entry _Z4tileIfLi2EEvv
// CHECK: .maxntid 64
template <typename T, int N> __global__ void tile() {}
template __global__ void tile<float, 1>();
template __global__ void tile<float, 2>();
