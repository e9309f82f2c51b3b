// RUN: %device --target-subarchs=sm_90,gfx90a -O2 -S %s -o %t.s 2>&1 | %strict %s --check-prefix=QUIET
// RUN: FileCheck %s --check-prefix=PTX < %t-sm_90.s
// RUN: FileCheck %s --check-prefix=AMD < %t-gfx90a.s
// QUIET: wrote

// Stock clang needs only the plugin.
// RUN: clang++ -fpass-plugin=%plugin -nogpuinc -nogpulib -include %root/include/subarch/freestanding/subarch_gpu.h \
// RUN:   -x hip --offload-arch=gfx90a --cuda-device-only -O0 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// IR: "subarch.threads"="1..128"
// IR: !{i16 1, i16 129}

// PTX-LABEL: .entry bounded
// PTX: .maxntid 128
// PTX: .minnctapersm 2
// PTX-NOT: %ntid
// PTX: ret;
// AMD-LABEL: {{^}}bounded:
// AMD: v_mov_b32_e32 v{{[0-9]+}}, 7
extern "C" __global__ void __launch_bounds__(128, 2) bounded(int *X) {
  *X = blockDim.x <= 128 ? 7 : 9;
}

// PTX-LABEL: .entry edge
// PTX: %ntid.x
extern "C" __global__ void __launch_bounds__(128) edge(int *X) {
  *X = blockDim.x < 128 ? 7 : 9;
}
