; The last phase fills the copies, folds the facts and uses the conditions.
; RUN: rm -rf %t && split-file %s %t && cd %t
; RUN: %opt -S k.ll -passes='subarch-annotate<plan=plan.json>,subarch-apply<optimized;out=built.json>' -o out.ll
; RUN: FileCheck %s --implicit-check-not=@idle < out.ll
; CHECK-LABEL: define amdgpu_kernel void @k(
; CHECK: icmp
; CHECK-LABEL: define amdgpu_kernel void @covered(
; CHECK-NOT: icmp
; CHECK: store
; RUN: llc out.ll -o - | FileCheck %s --check-prefix=ASM
; ASM-LABEL: {{^}}covered:
; ASM-NOT: _cmp
; ASM: global_store

; The plan learns what the guard must test, and that the other copy gains nothing.
; RUN: FileCheck %s --check-prefix=PLAN < built.json
; PLAN: "Assumed": {
; PLAN: "ranges": "1:i32=64..
; PLAN: "Name": "covered"
; PLAN: "Kind": "NoGain"
; PLAN: "Name": "idle"

;--- k.ll
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) "target-cpu"="gfx90a" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %inside = icmp slt i32 %id, %n
  br i1 %inside, label %write, label %end
write:
  store i32 %id, ptr addrspace(1) %p
  br label %end
end:
  ret void
}
;--- plan.json
{"version": 1, "Kernels": [{"Name": "k", "Copies": [
  {"Name": "covered", "Facts": {"block": "64,1,1", "threads": "64", "origin": "guard"},
   "Guard": {"block": "64,1,1"}, "Samples": [{"Values": "block.x=64,grid.x=1,1:i32=100"}]},
  {"Name": "idle", "Facts": {"block": "32,1,1", "threads": "32", "origin": "guard"}, "IsOnTrial": true}]}]}
