// However the source caps its registers, a proof keeps them under the cap.
// DEFINE: %{cxx} = subarch-clang++ %with-runtime --target-subarchs=gfx90a -O2 --cuda-device-only --subarch-whole-program -S %s -o %t.s
// DEFINE: %{under} = FileCheck %s --input-file=%t.s -D#CAP
// RUN: %{cxx} '-DCAP=__launch_bounds__(1024, 1)' && %{under}=128
// RUN: %{cxx} '-DCAP=__launch_bounds__(1024)' -w && %{under}=128
// RUN: %{cxx} '-DCAP=__launch_bounds__(1024) __attribute__((annotate("own")))' --subarch-facts=%S/Inputs/live.json && %{under}=128
// RUN: %{cxx} '-DCAP=__launch_bounds__(768)' && %{under}=168
// RUN: %{cxx} '-DCAP=__attribute__((amdgpu_waves_per_eu(1, 2)))' && %{under}=128
// RUN: %{cxx} '-DCAP=__attribute__((amdgpu_num_vgpr(100)))' && %{under}=128
// RUN: %{cxx} '-DCAP=__attribute__((amdgpu_flat_work_group_size(64, 1024)))' && %{under}=128
// RUN: %{cxx} -DCAP= --gpu-max-threads-per-block=768 && %{under}=168
// CHECK: .max_flat_workgroup_size: {{128|256}}
// CHECK: .reqd_workgroup_size:
// CHECK: .vgpr_count: [[#CAP]]

// In small blocks, the LDS leaves no room for the waves that keep the cap.
// RUN: %{cxx} '-DCAP=__attribute__((amdgpu_waves_per_eu(8)))' -DTILE=4096 && FileCheck %s --input-file=%t.s --check-prefix=TILE -D#CAP=64
// RUN: %{cxx} '-DCAP=__launch_bounds__(1024, 1)' -DTILE=8192 && FileCheck %s --input-file=%t.s --check-prefix=TILE -D#CAP=128
// TILE: .max_flat_workgroup_size: 1024
// TILE: .vgpr_count: [[#CAP]]

// RUN: %{cxx} -DCAP= && FileCheck %s --input-file=%t.s --check-prefix=FREE
// FREE: .vgpr_count: {{18[0-9]}}

static __global__ void CAP live(volatile float *X) {
#ifdef TILE
  __shared__ volatile float Tile[TILE];
  Tile[threadIdx.x] = 1;
#endif
  float Live[180];
#pragma unroll
  for (int I = 0; I < 180; ++I)
    Live[I] = X[threadIdx.x];
#pragma unroll
  for (int I = 180; I--;)
    X[threadIdx.x] = Live[I];
}

void launch(float *X) { live<<<64, 128>>>(X); }
