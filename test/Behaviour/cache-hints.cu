// A load that the L1 cache may answer is no way to wait for another block.
// RUN: subarch-clang++ --subarch-freestanding --target-subarchs=sm_90 -O2 -Rpass=subarch -Rpass-missed=subarch \
// RUN:   --subarch-whole-program --cuda-device-only -S %s -o %t.s 2>&1 | grep remark: | FileCheck %s
// CHECK-DAG: 'streams<int>' {{.*}} block 64,1,1
// CHECK-DAG: 'bypasses<int>' {{.*}} its blocks may wait
// CHECK-DAG: 'loops<int>' {{.*}} its blocks may wait

#define READ(Name, Text)                                                       \
  template <typename T> __global__ void Name(T *X) {                           \
    for (int Value = blockDim.x; Value;)                                       \
      asm volatile(Text : "=r"(Value) : "l"(X) : "memory");                    \
  }
READ(streams, "ld.global.cs.s32 %0, [%1];")
READ(bypasses, "ld.global.cg.s32 %0, [%1];")
READ(loops, "ld.global.cs.s32 %0, [%1]; ld.global.cv.s32 %0, [%1];")

void launch(int *X) {
  streams<<<9, 64>>>(X);
  bypasses<<<9, 64>>>(X);
  loops<<<9, 64>>>(X);
}
