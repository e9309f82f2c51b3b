// An aligned copy of 16 bytes is one load and one store, at the default level.
// REQUIRES: cuda13
// RUN: subarch-clang++ --cuda-path=%cuda13 -w --target-subarchs=sm_90 -O2 --cuda-device-only -S %s -o - \
// RUN:   | FileCheck %s --implicit-check-not=ld.global --implicit-check-not=st.global
// RUN: %device --target-subarchs=gfx90a -O2 -S %s -o - | FileCheck %s --check-prefix=AMD

struct alignas(16) Quad {
  float A, B, C, D;
};
struct Two {
  Quad First, Second;
};
struct alignas(8) Loose {
  float A, B, C, D;
};

// CHECK-LABEL: .entry plain(
// CHECK: ld.global.nc.{{v4..32|v2..64}}
// CHECK: st.global.{{v4..32|v2..64}}
// AMD-LABEL: plain:
// AMD: global_load_dwordx4
// AMD: global_store_dwordx4
extern "C" __global__ void plain(Quad *__restrict__ To,
                                 const Quad *__restrict__ From) {
  To[threadIdx.x] = From[threadIdx.x];
}

// CHECK-LABEL: .entry overlapping(
// CHECK-COUNT-2: ld.global.{{v4..32|v2..64}}
// CHECK-COUNT-2: st.global.{{v4..32|v2..64}}
extern "C" __global__ void overlapping(Two *To, const Two *From) {
  __builtin_memmove(To + threadIdx.x, From + threadIdx.x, sizeof(Two));
}

// CHECK-LABEL: .entry staged(
// CHECK: ld.global.{{v4..32|v2..64}}
// CHECK: st.shared.{{v4..32|v2..64}}
// CHECK: ld.shared.{{v4..32|v2..64}}
// CHECK: st.global.{{v4..32|v2..64}}
extern "C" __global__ void staged(Quad *All) {
  __shared__ Quad Tile[128];
  Tile[threadIdx.x] = All[threadIdx.x];
  __syncthreads();
  All[threadIdx.x] = Tile[threadIdx.x ^ 127];
}

// CHECK-LABEL: .entry tiled(
// CHECK: ld.global.{{v4..32|v2..64}}
// CHECK-COUNT-4: st.shared.{{.32}}
// CHECK: st.global.{{.32}}
extern "C" __global__ void tiled(float *To, const Quad *From) {
  __shared__ float Tile[512];
  ((Quad *)Tile)[threadIdx.x] = From[threadIdx.x];
  __syncthreads();
  To[threadIdx.x] = Tile[threadIdx.x];
}

// CHECK-LABEL: .entry loose(
// CHECK: ld.global.{{[bu]64}}
// CHECK: st.global.{{[bu]64}}
// CHECK: ld.global.{{[bu]64}}
// CHECK: st.global.{{[bu]64}}
extern "C" __global__ void loose(Loose *To, const Loose *From) {
  To[threadIdx.x] = From[threadIdx.x];
}
