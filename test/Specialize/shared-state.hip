// Each file's image has its own static variables, so every launch of a template
// kernel that has some must go through its one shared handle.
// RUN: subarch-clang++ --subarch-freestanding --target-subarchs=gfx90a --subarch-bounds=specialized \
// RUN:   --subarch-max-copies=1 -fgpu-default-stream=per-thread -Rpass=subarch -Rpass-missed=subarch -c %s -o %t.o 2>&1 | %strict %s
// CHECK: remark: {{.*}} no bound proved: with a private stub, each file would have its own copy
// CHECK: remark: {{.*}} no copy {{.*}} another file's image

template <typename T> __global__ void count(T *X) {
  static __device__ int Calls;
  X[threadIdx.x] = Calls++;
}

void launch(int *X) { count<<<1, 32>>>(X); }
