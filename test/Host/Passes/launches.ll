; RUN: %opt -passes='subarch-launches<out=%t.json>' -disable-output %S/Inputs/host.ll
; RUN: FileCheck %s --check-prefix=SHARED < %t.json
; SHARED: "proved": false
; SHARED-NEXT: "obstacle": "other files share its stub;

; The block has no bound, and the grid is proved all the same.
; RUN: %opt -passes='subarch-launches<out=%t.json;private-templates>' -S %S/Inputs/host.ll | FileCheck %s --check-prefix=STUB
; RUN: FileCheck %s --check-prefix=PROVED < %t.json
; STUB: define internal void @_Z19__device_stub__fillIiEvi(i32 %n) {
; PROVED: "proved": true
; PROVED-NEXT: "needs_private_stub": true
; PROVED-NEXT: "launches": [
; PROVED-NEXT: {"block":[{"min":1},1,1],"grid":[4,1,1],"shared":0}

; RUN: %opt -passes='subarch-bounds<facts=%t.json>' -S %s | FileCheck %s --check-prefix=DEVICE
; DEVICE: store i32 4, ptr @out
; DEVICE-NOT: ntid"=

target triple = "nvptx64-nvidia-cuda"

@out = external global i32

define ptx_kernel void @_Z4fillIiEvi(i32 %n) {
  %blocks = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  store i32 %blocks, ptr @out
  ret void
}
