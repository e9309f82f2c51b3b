; RUN: rm -rf %t && split-file %s %t && cd %t
; DEFINE: %{run} = %opt -S %S/Inputs/host.ll -passes

; The guard allows the least shared memory that any target does.
; RUN: sed s/49152/1000/ copy.json > less.json
; RUN: %{run}='subarch-guards<answer=less.json;answer=copy.json>' | FileCheck %s
; CHECK: @_Z4fillIiEvi.limit = internal global i64 1000
; CHECK: @__subarch_choose_v1 = weak_odr hidden global
; CHECK-LABEL: define {{.*}} @_Z19__device_stub__fillIiEvi(
; CHECK: call ptr @__subarch_choose_v1.find({{.*}}, i64 %bytes, ptr %arguments, ptr [[SCRATCH:%.*]], ptr @_Z19__device_stub__fillIiEvi)
; CHECK: [[ARRAY:%.*]] = load ptr, ptr [[SCRATCH]]
; CHECK: call i32 @cudaStreamIsCapturing(ptr %queue,
; CHECK: [[HANDLE:%.*]] = phi ptr
; CHECK: call i32 @cudaLaunchKernel(ptr [[HANDLE]], {{.*}}, ptr [[ARRAY]],
; CHECK: call i32 @__cudaRegisterFunction(ptr %module, ptr @copy.handle,
; CHECK: call void @__subarch_choose_v1.insert(
; CHECK-LABEL: define {{.*}} @__subarch_choose_v1._Z4fillIiEvi(
; CHECK: [[LIMIT:%.*]] = load atomic i64, ptr @_Z4fillIiEvi.limit
; CHECK: icmp ule i64 %6, [[LIMIT]]
; CHECK: sub i32 %{{.*}}, 128
; CHECK: icmp eq i64 %{{.*}}, 7
; CHECK: br i1 %{{.*}}, label %[[FITS:.*]], label
; CHECK: [[FITS]]:
; CHECK-NEXT: ret ptr @copy.handle

; A copy that one target lacks is never launched.
; RUN: %{run}='subarch-guards<answer=copy.json;answer=none.json>' | not grep copy.handle

;--- copy.json
{"version": 1, "Built": [{"Name": "copy", "Original": "_Z4fillIiEvi", "MaxShared": 49152,
  "Guard": {"block": "128,1,1", "grid": "1..100,1,1", "arguments": "0:i32=7"}}]}
;--- none.json
{"version": 1}
