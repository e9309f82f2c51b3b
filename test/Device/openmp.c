// RUN: subarch-clang -fopenmp --target-subarchs=sm_80,gfx90a --subarch-freestanding --offload-device-only -O2 -S -emit-llvm %s -o %t.ll
// RUN: FileCheck %s < %t-sm_80.ll
// RUN: FileCheck %s < %t-gfx90a.ll
// RUN: llc -mcpu=sm_80 < %t-sm_80.ll | FileCheck %s --check-prefix=PTX
// RUN: llc -mcpu=gfx90a < %t-gfx90a.ll | FileCheck %s --check-prefix=AMD
// CHECK: "subarch.threads"="1..96"
// PTX: .maxntid 96
// AMD: .max_flat_workgroup_size: 96

// One object holds both vendors.
// RUN: %if cuda13 %{ subarch-clang -fopenmp --target-subarchs=sm_80,gfx90a --subarch-freestanding \
// RUN:   --cuda-path=%cuda13 -Werror -O2 -c %s -o %t.o && llvm-strings %t.o | FileCheck %s --check-prefix=OBJECT %}
// OBJECT-DAG: gfx90a
// OBJECT-DAG: sm_80

void scale(float *X, int N) {
#pragma omp target teams distribute parallel for thread_limit(96) num_teams(4)
  for (int I = 0; I < N; ++I)
    X[I] *= 2;
}
