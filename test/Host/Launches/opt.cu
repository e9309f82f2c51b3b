// DEFINE: %{cxx} = subarch-clang++ --subarch-freestanding --target-subarchs=sm_80 --subarch-bounds=off -emit-llvm -c %s
// RUN: %{cxx} --cuda-device-only -O2 -o %t.device.bc
// RUN: %{cxx} --cuda-host-only -O0 -o %t.O0.bc && %{cxx} --cuda-host-only -O2 -o %t.O2.bc
// DEFINE: %{apply} = %opt -passes='subarch-bounds<facts=%t.json>' %t.device.bc | llc -mcpu=sm_80
// RUN: %opt -passes='subarch-launches<out=%t.json>' -disable-output %t.O0.bc && %{apply} | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: %opt -passes='subarch-launches<out=%t.json>' -disable-output %t.O2.bc && %{apply} | FileCheck %s --check-prefixes=CHECK,PLAIN

// These options change the host module, which must then be the one compiled.
// RUN: %opt -passes='subarch-launches<out=%t.json;whole-program;private-templates>' -S %t.O0.bc | FileCheck %s --check-prefix=HOST
// RUN: %{apply} | FileCheck %s --check-prefixes=CHECK,WHOLE
// HOST: define internal void @_Z23__device_stub__exportedv
// HOST: define internal void @_Z22__device_stub__genericIiEvv

// RUN: not %opt -passes='subarch-launches<out=%t.json>' -disable-output %t.device.bc 2>&1 | FileCheck %s --check-prefix=DEVICE
// DEVICE: subarch-launches needs host IR

// CHECK-LABEL: .entry _ZL5local
// CHECK: .reqntid 128, 1, 1
// CHECK: 512;
static __global__ void local(int *X) { *X = blockDim.x * gridDim.x; }
// CHECK-LABEL: .entry _Z8exported
// PLAIN-NOT: .reqntid
// WHOLE: .reqntid 64, 1, 1
// WHOLE: .reqntid 32, 1, 1
__global__ void exported() {}
template <typename> __global__ void generic() {}

void launch(int *X) {
  local<<<4, 128>>>(X);
  exported<<<1, 64>>>();
  generic<int><<<1, 32>>>();
}
