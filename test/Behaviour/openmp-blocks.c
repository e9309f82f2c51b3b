// OpenMP writes the second number where AMD keeps the largest grid.
// RUN: subarch-clang -fopenmp -nogpulib --target-subarchs=gfx90a -O2 --offload-device-only -S -emit-llvm %s -o - | FileCheck %s
// CHECK: define {{.*}} @__omp_offloading
// CHECK: lshr i32 %{{.*}}, 1
// CHECK: "subarch.grid"="1..4294967295,

void run(int *X, int N) {
#pragma omp target teams num_teams(N) is_device_ptr(X)                         \
    ompx_attribute(__attribute__((launch_bounds(128, 2))))
  {
#ifdef __AMDGCN__
    *X = __builtin_amdgcn_workgroup_id_x() / 2;
#endif
  }
}
