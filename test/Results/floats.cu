// A fact that brings two operations together does not let a back end merge them.
// DEFINE: %{build} = %device -O2 -S %s --subarch-whole-program -o - -w
// RUN: %{build} --target-subarchs=sm_80 -ffast-math | FileCheck %s --check-prefix=PTX
// RUN: %{build} --target-subarchs=gfx90a -ffp-contract=off | FileCheck %s --check-prefix=AMD

// PTX-LABEL: .entry _ZL5round
// PTX: add{{.*}}.f32
// PTX: sub{{.*}}.f32
static __global__ void round(float *X, const float *Y, int Apart) {
  X[threadIdx.x] = (Y[threadIdx.x] + Y[64]) - Y[threadIdx.x + Apart];
}

// AMD-LABEL: {{^}}_ZL6narrow
// AMD: v_mul_f32
// AMD: v_cvt_f16_f32
static __global__ void narrow(_Float16 *Out, const float *X, bool Scales) {
  float Value = X[threadIdx.x];
  if (Scales)
    Value *= X[threadIdx.x + 64];
  Out[threadIdx.x] = Value;
}

// A small dividend would get other code, with another result for a count of 0.
// AMD-LABEL: {{^}}_ZL4mean
// AMD: 0x4f7ffffe
static __global__ void mean(unsigned *Out, const unsigned char *Count) {
  unsigned I = blockIdx.x * blockDim.x + threadIdx.x;
  Out[I] = I / Count[I];
}

void launch(float *X, _Float16 *Halves, unsigned *Out, unsigned char *Count) {
  round<<<1, 64>>>(X, X + 64, 0);
  narrow<<<1, 64>>>(Halves, X, true);
  mean<<<1, 64>>>(Out, Count);
}
