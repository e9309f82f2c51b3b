; RUN: rm -rf %t && split-file %s %t && cd %t
; DEFINE: %{run} = %opt -S %S/Inputs/host.ll -passes

; RUN: %{run}='subarch-guards<plan=copy.json>' | FileCheck %s
; CHECK: @_Z4fillIiEvi.limit = internal global i64 1000
; CHECK: @__subarch_choose_v2 = weak_odr hidden global
; CHECK-LABEL: define {{.*}} @_Z19__device_stub__fillIiEvi(
; CHECK: call ptr @__subarch_choose_v2.find({{.*}}, i64 %bytes, ptr %arguments, ptr [[SCRATCH:%.*]], ptr @_Z19__device_stub__fillIiEvi)
; CHECK: [[ARRAY:%.*]] = load ptr, ptr [[SCRATCH]]
; CHECK: call i32 @cudaStreamIsCapturing(ptr %queue,
; CHECK: [[HANDLE:%.*]] = phi ptr
; CHECK: call i32 @cudaLaunchKernel(ptr [[HANDLE]], {{.*}}, ptr [[ARRAY]],
; CHECK: call i32 @__cudaRegisterFunction(ptr %module, ptr @copy.handle,
; CHECK: call void @__subarch_choose_v2.insert(
; CHECK-LABEL: define {{.*}} @__subarch_choose_v2._Z4fillIiEvi(
; CHECK: [[LIMIT:%.*]] = load atomic i64, ptr @_Z4fillIiEvi.limit
; CHECK: icmp ule i64 %6, [[LIMIT]]
; CHECK: sub i32 %{{.*}}, 128
; CHECK: icmp eq i64 %{{.*}}, 7
; CHECK: br i1 %{{.*}}, label %[[FITS:.*]], label
; CHECK: [[FITS]]:
; CHECK-NEXT: ret ptr @copy.handle

; With no copy here, launches are guarded only for other files' sake.
; RUN: %{run}='subarch-guards<plan=none.json>' | not grep __subarch
; RUN: %{run}='subarch-guards<plan=none.json;all>' | grep __subarch_choose_v2.find

;--- copy.json
{"version": 1, "Kernels": [{"Name": "_Z4fillIiEvi", "DefaultShared": 1000, "Copies": [
  {"Name": "copy", "Guard": {"block": "128,1,1", "grid": "1..100,1,1", "arguments": "0:i32=7"}}]}]}
;--- none.json
{"version": 1}
