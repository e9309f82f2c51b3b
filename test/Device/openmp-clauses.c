// The host's clauses are facts. Only a bare region gets exactly the threads that it asks for.
// RUN: subarch-clang -fopenmp -fopenmp-extensions -nogpulib --target-subarchs=gfx90a -O2 --offload-device-only -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes='print<subarch-bounds>' -disable-output %t.ll 2>&1 | FileCheck %s
// RUN: llc < %t.ll | FileCheck %s --check-prefix=AMD

// CHECK-LABEL: kernel {{.*}}_bare_
// CHECK: block: 128,1,1
// CHECK: grid: 1..40,1,1
// AMD-LABEL: _bare_l{{[0-9]+}}:
// AMD-NOT: _cmp_
// AMD: s_endpgm
void bare(int *X) {
#pragma omp target teams ompx_bare num_teams(40) thread_limit(128)             \
    is_device_ptr(X)
  {
#ifdef __AMDGCN__
    X[0] = __builtin_amdgcn_workgroup_id_x() >= 40;
    X[1] = __builtin_amdgcn_workitem_id_x() >= 128;
#endif
  }
}

// CHECK-LABEL: kernel {{.*}}_teams_
// CHECK: block: 1..96,1,1
// CHECK: grid: 1..7,1,1
void teams(int *X) {
#pragma omp target teams num_teams(7) thread_limit(96) is_device_ptr(X)
  *X = 1;
}

// Device IR cannot tell this hint from num_teams(8).
// CHECK-LABEL: kernel {{.*}}_hinted_
// CHECK: grid: 1..4294967295,1,1
void hinted(int *X, int N) {
#pragma omp target teams num_teams(N) is_device_ptr(X)                         \
    ompx_attribute(__attribute__((launch_bounds(128, 8))))
  *X = 1;
}
