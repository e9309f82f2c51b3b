// Under the default of 1024 threads a kernel has 128 registers; this needs more.
// DEFINE: %{cxx} = subarch-clang++ --subarch-freestanding --target-subarchs=gfx90a -O2 \
// DEFINE:   -Rpass-analysis=kernel-resource-usage -c %s -o %t.o
// RUN: %{cxx} --subarch-bounds=declared 2>&1 | FileCheck %s --check-prefix=DECLARED
// RUN: %{cxx} 2>&1 | FileCheck %s
// DECLARED: VGPRs Spill: {{[1-9]}}
// CHECK: VGPRs Spill: 0

static __global__ void heavy(volatile float *X) {
  float Live[180];
#pragma unroll
  for (int I = 0; I < 180; ++I)
    Live[I] = X[threadIdx.x];
#pragma unroll
  for (int I = 180; I--;)
    X[threadIdx.x] = Live[I];
}

void launch(float *X) { heavy<<<64, 128>>>(X); }
