; RUN: opt -load-pass-plugin=%subarch -passes='subarch-target<sm_80>,subarch-bounds<block=96>' %s | llc | FileCheck %s
; CHECK: .reqntid 96, 1, 1
; CHECK-NOT: %ntid

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out) {
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  store i32 %size, ptr %out
  ret void
}
