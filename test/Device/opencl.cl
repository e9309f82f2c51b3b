// RUN: subarch-clang --target-subarchs=sm_50,gfx702 --subarch-freestanding -cl-std=CL1.2 -O2 -S %s -o %t.s
// RUN: FileCheck %s --check-prefix=PTX < %t-sm_50.s
// RUN: FileCheck %s --check-prefix=AMD < %t-gfx702.s

// OpenCL 2 allows a partial group at the edge of the grid.
// RUN: subarch-clang --target-subarchs=gfx702 --subarch-freestanding -cl-std=CL2.0 -O2 -S -emit-llvm %s -o - \
// RUN:   | %opt -passes=subarch-bounds -S | FileCheck %s --check-prefix=PARTIAL
// PARTIAL: range(i64 1, 17) i64 @_Z14get_local_sizej(i32 noundef 0)

// PTX-DAG: .reqntid 16, 8, 1
// PTX-DAG: 1608;
// AMD: 0x648
kernel __attribute__((reqd_work_group_size(16, 8, 1))) void
tile(global int *X) {
  *X = get_local_size(0) * 100 + get_local_size(1);
}

// A kernel that another calls runs with its caller's size too.
// RUN: subarch-clang --target-subarchs=sm_50 -O0 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=CALLED
// CALLED: {{range\(i64 4, 33\) i64 @_Z14get_local_sizej|add i64 32, 1000}}
kernel __attribute__((reqd_work_group_size(4, 1, 1))) void
callee(global int *X) {
  *X = get_local_size(0) + 1000;
}

kernel __attribute__((reqd_work_group_size(32, 1, 1))) void
caller(global int *X) {
  callee(X);
}
