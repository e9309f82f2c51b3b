; RUN: echo '{"version":1,"kernels":[{"name":"k","min_waves_per_eu":2}]}' > %t.json
; RUN: %opt -passes='subarch-bounds<facts=%t.json>' %s | llc -mcpu=gfx90a | FileCheck %s
; CHECK: Occupancy: 2

; RUN: echo '{"version":1,"kernels":[{"name":"k","min_waves_per_eu":4}]}' > %t.json
; RUN: not %opt -passes='subarch-bounds<facts=%t.json>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=ERROR
; ERROR: at least 4 waves per EU, but the kernel already has {{.*}} at most 2 waves per EU

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k() "target-cpu"="gfx90a" "amdgpu-flat-work-group-size"="1,256" "amdgpu-waves-per-eu"="1,2" {
  ret void
}
