; RUN: %opt -passes=subarch-bounds -S < %s > %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %opt -passes=subarch-bounds -S < %t.ll | diff - %t.ll

target triple = "nvptx64-nvidia-cuda"

@table = global ptr @escapes

; CHECK-LABEL: define ptx_kernel void @small(
; CHECK: call i32 @exported.bounded()
; CHECK: call i32 @escapes.bounded()
; CHECK: call i32 @replaceable()
define ptx_kernel void @small() "nvvm.reqntid"="64" {
  call i32 @shared()
  call i32 @exported()
  call i32 @escapes()
  call i32 @replaceable()
  call i32 @inline()
  call i32 @recursive()
  ret void
}

define ptx_kernel void @large() "nvvm.reqntid"="256" {
  call i32 @shared()
  ret void
}

; CHECK-LABEL: define internal i32 @shared(
; CHECK-NEXT: range(i32 64, 257)
define internal i32 @shared() {
  %n = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  ret i32 %n
}

; CHECK-LABEL: define i32 @exported(
; CHECK-NEXT: call i32 @behind_exported()
define i32 @exported() {
  %n = call i32 @behind_exported()
  ret i32 %n
}

; CHECK-LABEL: define internal i32 @behind_exported(
; CHECK-NEXT: range(i32 1, 1025)
define internal i32 @behind_exported() {
  %n = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  ret i32 %n
}

; CHECK-LABEL: define internal i32 @escapes(
; CHECK-NEXT: range(i32 1, 1025)
define internal i32 @escapes() {
  %n = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  ret i32 %n
}

; CHECK-LABEL: define weak i32 @replaceable(
; CHECK-NEXT: range(i32 1, 1025)
define weak i32 @replaceable() {
  %n = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  ret i32 %n
}

; The linker could hand a shared copy to another file's kernels.
; CHECK-NOT: linkonce_odr
define linkonce_odr i32 @inline() {
  %n = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  ret i32 %n
}

; CHECK-LABEL: define internal i32 @recursive(
; The caller may yet do anything with a result, so a constant one is hidden.
; CHECK: xor i32 {{.*}}64
define internal i32 @recursive() {
  call i32 @recursive()
  %n = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  ret i32 %n
}

; RUN: FileCheck %s --check-prefix=COPIES < %t.ll
; COPIES-DAG: define internal i32 @behind_exported.bounded() [[FACTS:#[0-9]+]]
; COPIES-DAG: define internal i32 @escapes.bounded() [[FACTS]]
; COPIES-DAG: define internal i32 @inline() [[FACTS]]
; COPIES: attributes [[FACTS]] = { {{.*}}"subarch.block"="64,1,1"
