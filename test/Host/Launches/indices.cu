// What the facts do to index arithmetic and barriers, in the final assembly.
// DEFINE: %{cxx} = %device --subarch-whole-program -O3 -S %s -o -
// RUN: %{cxx} --target-subarchs=gfx90a | FileCheck %s --check-prefixes=CHECK,AMD
// RUN: %{cxx} --target-subarchs=sm_80 | FileCheck %s --check-prefixes=CHECK,PTX
// RUN: %{cxx} --target-subarchs=gfx90a --subarch-bounds=off | FileCheck %s --check-prefix=STOCK
// RUN: %{cxx} --target-subarchs=gfx90a -Rpass=subarch 2>&1 >/dev/null | FileCheck %s --check-prefix=GRID

extern "C" {
// N is positive and small, so the index is not negative.
// GRID: kernel 'modulo' on gfx90a: block 256,1,1, grid 1..4194304,1,1
// STOCK-LABEL: modulo:
// STOCK: v_ashr
// CHECK-LABEL: {{^modulo:|.entry modulo}}
// AMD-NOT: v_ashr
// PTX-NOT: {{shr.s32|.s64.s32|mul.hi.s32}}
// CHECK: {{s_endpgm|ret;}}
__global__ void modulo(int *X) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  X[I] = I % 24;
}

// Whatever the block, AMD's launch has fewer than 2^32 work-items.
// STOCK-LABEL: wide:
// STOCK: v_mad_u64_u32
// CHECK-LABEL: {{^wide:|.entry wide}}
// AMD-NOT: {{v_mad_u64_u32|v_subb}}
// PTX: {{mul|mad}}.wide.u32
// CHECK: {{s_endpgm|ret;}}
__global__ void wide(int *X) {
  size_t I = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  X[I] = I % 24;
}

// STOCK-LABEL: decided:
// STOCK: v_cmp
// CHECK-LABEL: {{^decided:|.entry decided}}
// CHECK-NOT: {{v_cmp|setp}}
// CHECK: {{s_endpgm|ret;}}
__global__ void decided(int *X) {
  if (threadIdx.x < 128)
    X[threadIdx.x] = 1;
}

// Only AMD's lanes run in lockstep.
// STOCK-LABEL: one_wave:
// STOCK: s_barrier
// CHECK-LABEL: {{^one_wave:|.entry one_wave}}
// AMD-NOT: s_barrier
// PTX: bar.sync
// CHECK: {{s_endpgm|ret;}}
__global__ void one_wave(int *X) {
  __shared__ int Tile[32];
  Tile[threadIdx.x] = X[threadIdx.x];
  __syncthreads();
  X[threadIdx.x] = Tile[31 - threadIdx.x];
}
}

void launch(int *X, int N, int Block) {
  if (N > 0 && N < 1 << 30)
    modulo<<<(N + 255) / 256, 256>>>(X);
  wide<<<N, Block>>>(X);
  decided<<<N, 128>>>(X);
  one_wave<<<N, 32>>>(X);
}
