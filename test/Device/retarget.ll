; RUN: %opt -passes='subarch-target<gfx90a:xnack+>' -S %s -o %t.amd.ll
; RUN: FileCheck %s --check-prefix=AMD < %t.amd.ll
; RUN: llc < %t.amd.ll -mcpu=gfx90a -mattr=+xnack | FileCheck %s --check-prefix=ASM
; AMD: target datalayout = "{{.*}}-A5-
; AMD: target triple = "amdgcn-amd-amdhsa"
; AMD: "target-cpu"="gfx90a" "target-features"="+xnack"
; ASM: amdgcn-amd-amdhsa-{{.*}}-gfx90a:xnack+

; RUN: %opt -passes='subarch-target<sm_50>,subarch-target<sm_90a>' -S %s | FileCheck %s --check-prefix=NV
; NV: target triple = "nvptx64-nvidia-cuda"
; NV: "target-cpu"="sm_90a" "target-features"="+ptx80,+sm_90a"

; DEFINE: %{fail} = not %opt -disable-output
; RUN: %{fail} -passes='subarch-target<sm_80>' %t.amd.ll 2>&1 | FileCheck %s --check-prefix=VENDOR
; VENDOR: error: {{.*}} for sm_80: it is for amdgcn-amd-amdhsa
; RUN: %{fail} -passes='subarch-target<sm_80>' -mtriple=x86_64-linux-gnu %s 2>&1 | FileCheck %s --check-prefix=HOST
; HOST: it is host IR
; RUN: %{fail} -passes='subarch-target<gfx1100>,subarch-target<gfx90a>' %s 2>&1 | FileCheck %s --check-prefix=WAVE
; WAVE: 'f' is for waves of 32
; RUN: %{fail} -passes='subarch-target<gfx70>' %s 2>&1 | FileCheck %s --check-prefix=NAME
; NAME: unknown GPU 'gfx70'; did you mean 'gfx700'?

; Host modules are left alone.
; RUN: opt -mtriple=x86_64-linux-gnu -passes='default<O2>' -S %s -o %t.host.ll
; RUN: %opt -mtriple=x86_64-linux-gnu -passes='subarch-bounds<block=8>,default<O2>' -S %s | diff - %t.host.ll

define void @f() { ret void }
