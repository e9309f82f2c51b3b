; Up to LLVM 20, a read's range may come from a directive of ours, too soon.
; RUN: %opt -S %s -passes=subarch-forget-ranges \
; RUN:   | FileCheck %s --check-prefixes=CHECK,%if llvm-21+ %{KEPT%} %else %{GONE%}

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @proved(
; KEPT-NEXT: call range(i32 0, 64) i32
; GONE-NEXT: call i32
define i32 @proved() "subarch.origin"="table,launches" {
  %id = call range(i32 0, 64) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  ret i32 %id
}

; CHECK-LABEL: @declared(
; CHECK-NEXT: call range(i32 0, 64) i32
define i32 @declared() "subarch.origin"="table,source" {
  %id = call range(i32 0, 64) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  ret i32 %id
}
