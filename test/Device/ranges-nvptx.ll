; The table alone. Comparisons fold just outside each edge, and not on it.
; RUN: %opt -passes=subarch-bounds -S %s | FileCheck %s
; RUN: %opt -passes='default<O2>' -S %s | FileCheck %s --check-prefix=EDGES
; RUN: %opt -passes=subarch-bounds %s | llc -mcpu=sm_80 | FileCheck %s --check-prefix=PTX
; RUN: %opt -passes='subarch-bounds<hardware-bound>' %s | llc -mcpu=sm_80 | FileCheck %s --check-prefix=HARDWARE

; PTX-NOT: .maxntid
; HARDWARE: .maxntid 1024

target triple = "nvptx64-nvidia-cuda"

declare void @use(...)

; CHECK-LABEL: @reads(
; CHECK: range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x
; CHECK: range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.y
; CHECK: range(i32 0, 64) i32 @llvm.nvvm.read.ptx.sreg.tid.z
; CHECK: range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x
; CHECK: range(i32 1, 65) i32 @llvm.nvvm.read.ptx.sreg.ntid.z
; CHECK: range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x
; CHECK: range(i32 0, 65535) i32 @llvm.nvvm.read.ptx.sreg.ctaid.y
; CHECK: range(i32 1, -2147483648) i32 @llvm.nvvm.read.ptx.sreg.nctaid.x
; CHECK: range(i32 1, 65536) i32 @llvm.nvvm.read.ptx.sreg.nctaid.z
; CHECK: range(i32 0, 32) i32 @llvm.nvvm.read.ptx.sreg.laneid
; CHECK: @use({{.*}}, i32 32)
define ptx_kernel void @reads() "target-cpu"="sm_80" {
  %a = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %b = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %c = call i32 @llvm.nvvm.read.ptx.sreg.tid.z()
  %d = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %e = call i32 @llvm.nvvm.read.ptx.sreg.ntid.z()
  %f = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %g = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  %h = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %i = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.z()
  %j = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %w = call i32 @llvm.nvvm.read.ptx.sreg.warpsize()
  call void (...) @use(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, i32 %h, i32 %i, i32 %j, i32 %w)
  ret void
}

; CHECK-LABEL: @fermi(
; CHECK: range(i32 0, 65535) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x
define i32 @fermi() "target-cpu"="sm_20" {
  %a = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  ret i32 %a
}

; CHECK-LABEL: @narrowed_not_replaced(
; CHECK: range(i32 5, 64) i32 @llvm.nvvm.read.ptx.sreg.tid.z
define i32 @narrowed_not_replaced() {
  %a = call range(i32 5, 100) i32 @llvm.nvvm.read.ptx.sreg.tid.z()
  ret i32 %a
}

; .maxntid limits the product, so x may be 256.
; CHECK-LABEL: @product(
; CHECK: range(i32 0, 256) i32 @llvm.nvvm.read.ptx.sreg.tid.x
; PTX: .entry product
; PTX: .maxntid 16, 16
; EDGES-LABEL: @product(
; EDGES: @use(i1 %on, i1 false, i1 %low, i1 false)
define ptx_kernel void @product() "nvvm.maxntid"="16,16" {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %n = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %on = icmp eq i32 %t, 255
  %past = icmp eq i32 %t, 256
  %low = icmp eq i32 %n, 1
  %under = icmp eq i32 %n, 0
  call void (...) @use(i1 %on, i1 %past, i1 %low, i1 %under)
  ret void
}

; EDGES-LABEL: @may_wrap(
; EDGES: %base = shl i32 %b, 8
; EDGES: %negative = icmp slt i32 %{{.*}}, 0
define ptx_kernel void @may_wrap() "nvvm.reqntid"="256" {
  %b = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %n = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %base = mul i32 %b, %n
  %negative = icmp slt i32 %base, 0
  call void (...) @use(i32 %base, i1 %negative)
  ret void
}
