// Neither kernel reads anything that a copy would know. But one has too many
// registers for its block, and only its copy can launch.
// REQUIRES: cuda13, stand-in
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: subarch-clang++ %with-runtime --cuda-path=%cuda13 --target-subarchs=sm_80,sm_89 -O2 -c %s \
// RUN:   --subarch-bounds=specialized -Rpass=subarch -Rpass-missed=subarch -save-temps 2>&1 \
// RUN:   | grep remark: | FileCheck %s
// RUN: FileCheck %s --check-prefix=PTX < needed-cuda-nvptx64-nvidia-cuda-sm_89.s
// CHECK: 'large' on sm_80: copy 'specialized1_large' for block 1024,1,1
// CHECK: 'small' on sm_80: no copy {{.*}}: it would gain nothing
// CHECK: 'tiled' on sm_80: no copy {{.*}}: its launches need more shared memory
// CHECK: 'large' on sm_89: copy 'specialized1_large'
// PTX: .entry _Z18specialized1_large
// PTX: .reqntid 1024, 1, 1

__global__ void large(float *P, int N) {
  float Live[96];
#pragma unroll
  for (int I = 0; I < 96; ++I)
    Live[I] = P[threadIdx.x + I * N];
  for (int Round = 0; Round < N; ++Round)
#pragma unroll
    for (int I = 0; I < 96; ++I)
      Live[I] = Live[I] * Live[(I + 7) % 96] + Live[(I + 31) % 96];
#pragma unroll
  for (int I = 0; I < 96; ++I)
    P[threadIdx.x + I * N] = Live[I];
}
__global__ void small(float *P) { P[threadIdx.x] = 1; }
__global__ void tiled(float *P) { *P = blockDim.x; }

void launch(float *P, int N) {
  large<<<N, 1024>>>(P, N);
  small<<<N, 1024>>>(P);
  tiled<<<N, 64, 60000>>>(P);
}
