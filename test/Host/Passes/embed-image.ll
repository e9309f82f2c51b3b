; RUN: printf cubin > %t.fatbin
; RUN: %opt -passes='subarch-embed-image<image=%t.fatbin>' -S %S/Inputs/host.ll | FileCheck %s
; CHECK: @image = private constant [5 x i8] c"cubin", section ".nv_fatbin", align 8
; CHECK: @__cuda_fatbin_wrapper = {{.*}} ptr @image

; RUN: not %opt -passes='subarch-embed-image<image=%t.missing>' -S %S/Inputs/host.ll 2>&1 | FileCheck %s --check-prefix=MISSING
; MISSING: error: subarch: '{{.*}}.missing': No such file
