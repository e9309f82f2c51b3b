; RUN: %opt -S %s -passes=subarch-declare-kernels | llc -mcpu=sm_80 | FileCheck %s
; CHECK-DAG: .extern .entry launched
; CHECK-DAG: .extern .func called

target triple = "nvptx64-nvidia-cuda"

@__clang_gpu_used_external = global [1 x ptr] [ptr @launched]

declare void @launched()
declare void @called()

define void @f() {
  call void @called()
  ret void
}
