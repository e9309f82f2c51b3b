; RUN: rm -rf %t && split-file %s %t && cd %t
; RUN: %opt -S first.ll -passes='subarch-substitute<ir=saved.ll>' | tail -n +2 > got.ll
; RUN: opt -S saved.ll | tail -n +2 | diff - got.ll

; Edited IR must have what the host will ask for.
; RUN: not %opt -S first.ll -passes='subarch-substitute<ir=saved.ll;edited>' 2>&1 | FileCheck %s
; CHECK: error: subarch: --subarch-device-ir=saved.ll: it lacks 'old'

;--- first.ll
target datalayout = "e-A5-G1"
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @old() {
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"old", i32 1}
;--- saved.ll
source_filename = "k.hip"
target datalayout = "e-A5-G1"
target triple = "amdgcn-amd-amdhsa"
module asm "; kept"
$k = comdat any
@count = addrspace(1) global i32 0
@other = alias i32, ptr addrspace(1) @count
define linkonce_odr amdgpu_kernel void @k() comdat {
  store i32 1, ptr addrspace(1) @other
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"new", i32 2}
