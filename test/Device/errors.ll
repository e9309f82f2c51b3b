; DEFINE: %{run} = %opt -mcpu=sm_86 %s -o %t.bc -passes=
; RUN: rm -f %t.bc
; RUN: not %{run}'subarch-bounds<block=2048>' 2>&1 | FileCheck %s --check-prefix=THREADS
; RUN: test ! -e %t.bc
; THREADS: error: kernel 'k': a block of 2048 threads exceeds the limit of 1024 on sm_86
; RUN: not %{run}'subarch-bounds<max-threads=2048>' 2>&1 | FileCheck %s --check-prefix=BOUND
; BOUND: error: kernel 'k': a bound of 2048 threads exceeds the limit of 1024 on sm_86
; RUN: not %{run}'subarch-bounds<block=1x1x65>' 2>&1 | FileCheck %s --check-prefix=Z
; Z: error: kernel 'k': block z of 65 exceeds the limit of 64 on sm_86
; RUN: not %{run}'subarch-bounds<block=512>' 2>&1 | FileCheck %s --check-prefix=LOOSEN
; LOOSEN: error: kernel 'small': {{.*}} block 512,1,1, but the kernel already has at most 128 threads

; RUN: %{run}'subarch-bounds,default<O2>' 2>&1 | %strict %s --check-prefix=SOURCE
; SOURCE: warning: kernel 'crowded': 2 blocks of 1024 threads exceed the limit of 1536 threads per SM on sm_86
; SOURCE: warning: kernel 'wide': a bound of 2048 threads exceeds the limit of 1024 on sm_86

; RUN: echo '{"version":1,"kernels":[{"name":"k","cluster":2}]}' > %t.json
; RUN: not %{run}'subarch-bounds<facts=%t.json>' 2>&1 | FileCheck %s --check-prefix=CLUSTER
; CLUSTER: error: kernel 'k': a cluster of 2 blocks needs sm_90 or later, and sm_86 has no clusters
; RUN: echo '{"version":1,"kernels":[{"name":"k","min_blocks_per_sm":2}]}' > %t.json
; RUN: %{run}'subarch-bounds<facts=%t.json;hardware-bound>' 2>&1 | FileCheck %s --check-prefix=HARDWARE
; HARDWARE: warning: kernel 'k': 2 blocks of 1024 threads exceed
; RUN: echo '{"version":1,"kernels":[{"name":"k","cluster":4,"grid":6}]}' > %t.json
; RUN: not %{run}'subarch-bounds<facts=%t.json>' 2>&1 | FileCheck %s --check-prefix=DIVIDE
; DIVIDE: kernels[0]: no launch fits: {{.*}} does not divide the grid
; RUN: printf '{"version":1,\n"kernels":[}' > %t.json
; RUN: not %{run}'subarch-bounds<facts=%t.json>' 2>&1 | FileCheck %s --check-prefix=SYNTAX
; SYNTAX: error: subarch: {{.*}}.json: not JSON in UTF-8: [2:12,
; RUN: not %{run}'subarch-bounds<facts=%t.missing>' 2>&1 | FileCheck %s --check-prefix=MISSING
; MISSING: error: subarch: cannot read '{{.*}}.missing': No such file

; RUN: not %{run}'subarch-bounds<block=16x>' 2>&1 | FileCheck %s --check-prefix=VALUE
; VALUE: bad option 'block=16x'; write it as in 'block=16x16'
; RUN: not %{run}'subarch-bounds<blok=1>' 2>&1 | FileCheck %s --check-prefix=OPTION
; OPTION: unknown option 'blok' {{.*}} did you mean 'block'?
; RUN: not %opt -mcpu=sm_71 -passes=subarch-bounds %s -o %t.bc 2>&1 | FileCheck %s --check-prefix=CPU
; CPU: error: subarch: 'k' is for the unknown NVIDIA GPU 'sm_71'; did you mean 'sm_70'?

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k() { ret void }
define ptx_kernel void @small() "nvvm.maxntid"="128" { ret void }
define ptx_kernel void @crowded() "nvvm.maxntid"="1024" "nvvm.minctasm"="2" { ret void }
define ptx_kernel void @wide() "nvvm.maxntid"="2048" { ret void }
