; RUN: %opt -passes=subarch-record -S %S/Inputs/host.ll | FileCheck %s

; Three axes of block, three of grid, and one integer argument.
; CHECK: c"\22name\22:\22_Z4fillIiEvi\22,\22parameters\22:\22(i32)\22\00"
; CHECK: @subarch.recorded = internal global {{.*}} i64 7,
; CHECK: @llvm.global_ctors = {{.*}} @subarch.register
; CHECK: call ptr @__subarch_record_v1.find(
; CHECK-NEXT: call i32 @cudaLaunchKernel(
; CHECK: call void @__subarch_record(ptr @subarch.recorded,
; CHECK: call void @__subarch_register(ptr @subarch.recorded)
