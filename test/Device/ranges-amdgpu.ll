; RUN: %opt -passes=subarch-bounds -S %s | FileCheck %s
; Before code object 5 the implicit arguments hold other things.
; RUN: sed 's/i32 500}/i32 400}/' %s | %opt -passes=subarch-bounds -S | FileCheck %s --check-prefix=OLD

target triple = "amdgcn-amd-amdhsa"

declare void @use(...)

; CHECK-LABEL: @table(
; CHECK: range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.z
; CHECK: range(i32 0, -1) i32 @llvm.amdgcn.workgroup.id.y
; CHECK: %size = load {{.*}} !range ![[SIZE:[0-9]+]]
; CHECK: @use({{.*}}, i32 64)
define amdgpu_kernel void @table() "target-cpu"="gfx90a" {
  %t = call i32 @llvm.amdgcn.workitem.id.z()
  %b = call i32 @llvm.amdgcn.workgroup.id.y()
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %field = getelementptr i8, ptr addrspace(4) %packet, i64 6
  %size = load i16, ptr addrspace(4) %field
  %w = call i32 @llvm.amdgcn.wavefrontsize()
  call void (...) @use(i32 %t, i32 %b, i16 %size, i32 %w)
  ret void
}

; CHECK-LABEL: @wave64(
; CHECK-NEXT: ret i32 64
define i32 @wave64() "target-cpu"="gfx1100" "target-features"="+wavefrontsize64" {
  %w = call i32 @llvm.amdgcn.wavefrontsize()
  ret i32 %w
}

; CHECK-LABEL: @no_processor(
; CHECK-NEXT: call i32 @llvm.amdgcn.wavefrontsize
define i32 @no_processor() {
  %w = call i32 @llvm.amdgcn.wavefrontsize()
  ret i32 %w
}

; CHECK-LABEL: @whole_blocks(
; CHECK: range(i32 0, 67108863) i32 @llvm.amdgcn.workgroup.id.x
; CHECK: @use(i16 64, i32 64)
; OLD-LABEL: @whole_blocks(
; OLD: @use(i16 %size, i32 64)
define amdgpu_kernel void @whole_blocks() "uniform-work-group-size"="true" "amdgpu-flat-work-group-size"="64,64" !reqd_work_group_size !1 {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  %count = load i32, ptr addrspace(4) %hidden
  %whole = icmp ult i32 %id, %count
  %offset = select i1 %whole, i64 12, i64 18
  %field = getelementptr i8, ptr addrspace(4) %hidden, i64 %offset
  %size = load i16, ptr addrspace(4) %field

  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %p4 = getelementptr i8, ptr addrspace(4) %packet, i64 4
  %p12 = getelementptr i8, ptr addrspace(4) %packet, i64 12
  %short = load i16, ptr addrspace(4) %p4
  %asked = zext i16 %short to i32
  %items = load i32, ptr addrspace(4) %p12
  %before = mul i32 %id, %asked
  %left = sub i32 %items, %before
  %clamped = call i32 @llvm.umin.i32(i32 %left, i32 %asked)
  call void (...) @use(i16 %size, i32 %clamped)
  ret void
}

; The last block may be partial, so only the size that was asked for folds.
; CHECK-LABEL: @partial_blocks(
; CHECK: range(i32 0, 67108864) i32 @llvm.amdgcn.workgroup.id.x
; CHECK: %size = load {{.*}} !range ![[PARTIAL:[0-9]+]]
; CHECK: @use(i16 %size, i16 64, i32 %both)
define amdgpu_kernel void @partial_blocks() "amdgpu-flat-work-group-size"="64,64" !reqd_work_group_size !1 {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  %count = load i32, ptr addrspace(4) %hidden
  %whole = icmp ult i32 %id, %count
  %offset = select i1 %whole, i64 12, i64 18
  %field = getelementptr i8, ptr addrspace(4) %hidden, i64 %offset
  %size = load i16, ptr addrspace(4) %field
  %p12 = getelementptr i8, ptr addrspace(4) %hidden, i64 12
  %asked = load i16, ptr addrspace(4) %p12
  %both = load i32, ptr addrspace(4) %p12
  call void (...) @use(i16 %size, i16 %asked, i32 %both)
  ret void
}

; CHECK-DAG: ![[SIZE]] = !{i16 1, i16 1025}
; CHECK-DAG: ![[PARTIAL]] = !{i16 1, i16 65}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!1 = !{i32 64, i32 1, i32 1}
