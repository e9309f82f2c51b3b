// Static and dynamic shared memory count together against the default limit.
// REQUIRES: cuda13
// RUN: subarch-clang++ --subarch-freestanding --cuda-path=%cuda13 --target-subarchs=sm_90 --subarch-private-templates \
// RUN:   -Rpass=subarch -Rpass-missed=subarch -c %s -o %t.o 2>&1 | %strict %s
// RUN: llvm-nm -C %t.o | FileCheck %s --check-prefix=STUBS
// CHECK: remark: kernel 'tile<100>' on sm_90: block 64,1,1
// CHECK: remark: kernel 'tile<40000>' on sm_90: no bound proved: its stub must stay shared, since it may need more shared memory than the default
// STUBS: t void __device_stub__tile<100>
// STUBS: W void __device_stub__tile<40000>

template <int Bytes> __global__ void tile(char *X) {
  __shared__ char Fixed[Bytes];
  *X = Fixed[threadIdx.x];
}

void launch(char *X) {
  tile<100><<<1, 64, 16384>>>(X);
  tile<40000><<<1, 64, 16384>>>(X);
}
