// subarch-clang++ names the flags of nvcc's that clang would take for others.
// TIER: release
// DEFINE: %{clang} = %device -arch=sm_90 -S %s -o %t.s
// RUN: not %{clang} -use_fast_math 2> %t.log
// RUN: not %{clang} -lineinfo 2>> %t.log
// RUN: not %{clang} -maxrregcount=32 2>> %t.log
// RUN: not %{clang} -Xcompiler -fPIC 2>> %t.log
// RUN: not %{clang} -odir out 2>> %t.log
// RUN: not %{clang} -G -O2 2>> %t.log
// RUN: %strict %s < %t.log
// CHECK: error: '-use_fast_math' is nvcc's flag, not clang's; use subarch-nvcc, or write '-fgpu-flush
// CHECK: error: '-lineinfo' is {{.*}} '-Xarch_device -gline-tables-only'
// CHECK: error: '-maxrregcount' is {{.*}} '-Xcuda-ptxas -maxrregcount=32'
// CHECK: error: '-Xcompiler' is {{.*}} give its value alone
// CHECK: error: '-odir' is nvcc's flag
// CHECK: error: '-G' is nvcc's flag

// Clang has these too.
// RUN: %{clang} -Werror -std=c++17 -MD -MF %t.d -m64 -w -ftemplate-depth=99 -save-temps=obj
// RUN: %{clang} -save-temps -### 2>&1 | FileCheck %s --check-prefix=KEPT
// KEPT: "-save-temps=cwd"

// nvcc's -arch optimizes device code, unless a level is given. Clang's does not.
// RUN: %{clang} && FileCheck %s --check-prefix=FAST < %t.s
// RUN: %{clang} -O0 && FileCheck %s --check-prefix=SLOW < %t.s
// RUN: %device --offload-arch=sm_90 -S %s -o - | FileCheck %s --check-prefix=SLOW
// FAST-NOT: __local_depot
// FAST: st.global
// SLOW: __local_depot
__global__ void store(int *P) { *P = 1; }
