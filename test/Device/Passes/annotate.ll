; The first phase carries out a plan in attributes that LLVM does not read.
; RUN: rm -rf %t && split-file %s %t && cd %t
; RUN: %opt -S k.ll -passes='subarch-annotate<plan=plan.json>' | FileCheck %s --implicit-check-not=@dropped
; CHECK: define amdgpu_kernel void @k(ptr addrspace(1) %p) [[K:#[0-9]+]] {
; CHECK-NEXT: workitem.id.x()
; CHECK: define amdgpu_kernel void @copy(ptr addrspace(1) %0) [[COPY:#[0-9]+]] {
; CHECK-NEXT: ret void
; CHECK: attributes [[K]] = { {{.*}} "subarch-late-amdgpu-flat-work-group-size"="1,128" {{.*}} "subarch.threads"="1..128"
; A copy keeps the cap on registers, which no plan repeats.
; CHECK: attributes [[COPY]] = { {{.*}} "subarch-late-amdgpu-waves-per-eu"="8" {{.*}} "subarch.block"="64,1,1"

; A trial has the code of only the kernels that it lists.
; RUN: %opt -S k.ll -passes='subarch-annotate<plan=trial.json>' | not grep store

;--- k.ll
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %p) "amdgpu-waves-per-eu"="8" "target-cpu"="gfx90a" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 %id, ptr addrspace(1) %p
  ret void
}
;--- plan.json
{"version": 1, "Kernels": [{"Name": "k", "Proved": {"threads": "1..128", "origin": "launches"}, "Copies": [
  {"Name": "copy", "Facts": {"block": "64,1,1", "threads": "64", "origin": "guard"}},
  {"Name": "dropped", "Cause": {"Kind": "NoGain"}}]}]}
;--- trial.json
{"version": 1, "IsTrial": true}
