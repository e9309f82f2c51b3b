; opt's tools for pipelines know the passes.
; DEFINE: %{print} = %opt -disable-output -print-pipeline-passes %s
; RUN: echo '{"version":1,"kernels":[{"name":"k","block":[96]}]}' > %t.json

; A printed pipeline runs again, and does the same.
; DEFINE: %{passes} = -passes='subarch-bounds<block=96>'
; DEFINE: %{again} = %{print} %{passes} > %t.text && %opt %{passes} -S %s -o %t.1 \
; DEFINE:   && xargs -a %t.text -I@ %opt -passes=@ -S %s -o %t.2 && diff %t.1 %t.2 && grep -q 'store i32 96' %t.2
; RUN: %{again}
; REDEFINE: %{passes} = -passes='subarch-target<sm_90>,subarch-bounds<block=96;grid=4>,default<O3>'
; RUN: %{again}
; REDEFINE: %{passes} = -O2 -subarch-facts=%t.json
; RUN: %{again}

; A link's pipelines apply facts too.
; REDEFINE: %{passes} = -passes='lto<O3>' -subarch-facts=%t.json
; RUN: %{again}
; REDEFINE: %{passes} = -passes='thinlto<O3>' -subarch-facts=%t.json
; RUN: %{again}
; RUN: llc -mcpu=sm_80 < %t.1 | grep '.reqntid 96, 1, 1'

; RUN: %opt -passes='subarch-bounds<block=96>' -print-after=subarch-bounds -disable-output %s 2>&1 | grep 'IR Dump After .*Bounds'
; RUN: %opt -O1 -subarch-facts=%t.json -print-changed -filter-passes=subarch-apply -disable-output %s 2>&1 | grep 'store i32 96'
; RUN: %opt -passes='subarch-bounds<block=96>' -opt-bisect-limit=0 -S %s 2>&1 | FileCheck %s --check-prefix=BISECT
; BISECT: BISECT: NOT running pass (1) {{.*(Bounds|bounds)}}
; BISECT: store i32 %n

; Function and loop passes get the limits.
; RUN: %opt -load-pass-plugin=%libdir/libWarpCount.so -disable-output %s 2>&1 \
; RUN:   -passes='subarch-annotate<block=96>,require<subarch-bounds>,warp-count,function(require<subarch-bounds>,instcombine<no-verify-fixpoint>,loop(loop-threads))' \
; RUN:   | FileCheck %s --check-prefix=ASKED
; ASKED: k: at most 3 warps on sm_80
; ASKED: helper: at most 96 threads in the loop again

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p) "target-cpu"="sm_80" {
  %n = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  store i32 %n, ptr %p
  call void @helper(ptr %p)
  ret void
}

define internal void @helper(ptr %p) noinline "target-cpu"="sm_80" {
entry:
  br label %again
again:
  %more = load volatile i1, ptr %p
  br i1 %more, label %again, label %done
done:
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @k, !"kernel", i32 1}
