; RUN: %opt -S %s -passes=subarch-name-module | FileCheck %s --implicit-check-not=58a2749e7b33cb70
; CHECK: @id = private constant [22 x i8] c"[[ID:__nv_[0-9a-f]+]]\00"
; CHECK: @__fatbinwrap[[ID]] = alias
; CHECK: declare void @__cudaRegisterLinkedBinary[[ID]]()

source_filename = "k.cu"

@id = private constant [22 x i8] c"__nv_58a2749e7b33cb70\00", section "__nv_module_id"
@wrapper = internal constant i32 0
@__fatbinwrap__nv_58a2749e7b33cb70 = alias i32, ptr @wrapper

declare void @__cudaRegisterLinkedBinary__nv_58a2749e7b33cb70()
