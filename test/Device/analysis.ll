; RUN: %opt -passes='print<subarch-bounds>' -disable-output %s 2>&1 | FileCheck %s
; CHECK:      kernel k on sm_86
; CHECK-NEXT:   block: 1..96,1..96,1..64
; CHECK-NEXT:   threads: 1..96
; CHECK-NEXT:   grid: 1..2147483647,1..65535,1..65535
; CHECK-NEXT:   warp size: 32
; CHECK-NEXT:   min blocks per SM: 2
; CHECK-NEXT:   from: table,source
; CHECK-NEXT: function helper on sm_86
; CHECK-NEXT:   block: 1..96,1..96,1..64

; The example plugin works alone, and before or after Subarch's.
; DEFINE: %{example} = -load-pass-plugin=%libdir/libWarpCount.so -disable-output %s
; RUN: opt %{example} -passes=warp-count 2>&1 | FileCheck %s -DN=3 --check-prefix=WARPS
; RUN: %opt %{example} -passes='subarch-bounds<block=64>,warp-count' 2>&1 | FileCheck %s -DN=2 --check-prefix=WARPS
; RUN: opt %{example} -load-pass-plugin=%plugin -passes='subarch-bounds<block=8>,warp-count' 2>&1 | FileCheck %s -DN=1 --check-prefix=WARPS
; RUN: subarch-clang -fpass-plugin=%libdir/libWarpCount.so -O1 -S %s -o %t.s 2>&1 | FileCheck %s -DN=3 --check-prefix=WARPS
; WARPS: k: at most [[N]] warps on sm_86

target triple = "nvptx64-nvidia-cuda"

define void @k() "target-cpu"="sm_86" {
  call void @helper()
  ret void
}

define internal void @helper() "target-cpu"="sm_86" { ret void }

!nvvm.annotations = !{!0, !1}
!0 = !{ptr @k, !"kernel", i32 1}
!1 = !{ptr @k, !"maxntidx", i32 96, !"minctasm", i32 2}
