// The stock pipeline keeps a loop's last rounds rolled. Once their number is
// known, their loads are made together. A loop that the source keeps rolled
// stays so.
// RUN: %device --target-subarchs=sm_90 --subarch-whole-program -O3 -S %s -o - | FileCheck %s --check-prefix=PTX
// RUN: %device --target-subarchs=gfx90a --subarch-whole-program -O3 -S %s -o - | FileCheck %s --check-prefix=AMD

// PTX-LABEL: .entry window(
// PTX-NOT: bra
// PTX-COUNT-3: ld.global
// PTX-NOT: {{bra|ld.global}}
// AMD-LABEL: window:
// AMD-NOT: s_cbranch
// AMD: global_load_dwordx3
// AMD-NOT: s_cbranch
extern "C" __global__ void window(float *Y, const float *X, int Width) {
  float Sum = 0;
#pragma unroll 8
  for (int I = 0; I < Width; ++I)
    Sum += X[3 * threadIdx.x + I];
  Y[threadIdx.x] = Sum;
}

// PTX-LABEL: .entry rolled(
// PTX: .pragma "nounroll"
// AMD-LABEL: rolled:
// AMD: s_cbranch
extern "C" __global__ void rolled(float *Y, const float *X, int Width) {
  float Sum = 0;
#pragma unroll 1
  for (int I = 0; I < Width; ++I)
    Sum += X[3 * threadIdx.x + I];
  Y[threadIdx.x] = Sum;
}

void run(float *Y, const float *X) {
  window<<<1, 64>>>(Y, X, 3);
  rolled<<<1, 64>>>(Y, X, 3);
}
