// RUN: rm -rf %t && mkdir %t && cd %t && cp %s k.cu

// RUN: %device --target-subarchs=sm_50,gfx702 -S k.cu -o out.s 2>&1 | %strict %s --check-prefix=NAMES
// RUN: grep -q '.target sm_50' out-sm_50.s && grep -q 'amdhsa--gfx702' out-gfx702.s && test ! -e out.s
// NAMES: subarch-clang++: wrote out-sm_50.s
// NAMES: subarch-clang++: wrote out-gfx702.s
// RUN: %device --target-subarchs=sm_50,sm_90 -S -emit-llvm k.cu && test -s k-sm_50.ll -a -s k-sm_90.ll

// Targets come and go from left to right, by any flag.
// RUN: %device --cuda-gpu-arch=sm_50 --target-subarchs=gfx702,sm_90a --no-target-subarchs=sm_50 \
// RUN:   --no-offload-arch=gfx702 -S k.cu -o one.s
// RUN: FileCheck %s --check-prefix=ONE < one.s
// ONE: .target sm_90a

// With no SDK, device-only output uses the bundled header and enough PTX.
// RUN: subarch-clang++ --cuda-path=%t --target-subarchs=sm_90 --cuda-device-only -S k.cu -o - 2>&1 \
// RUN:   | %strict %s --check-prefix=NO-SDK
// NO-SDK: warning: no CUDA installation is in '{{.*}}'; compiling as with --subarch-freestanding
// NO-SDK: .target sm_90
// RUN: not subarch-clang++ --cuda-path=%t --target-subarchs=sm_90 -c k.cu 2>&1 | FileCheck %s --check-prefix=NEED-SDK
// NEED-SDK: error: no CUDA installation is in '{{.*}}'; name one with --cuda-path

// RUN: not subarch-clang++ --target-subarchs=sm_80,gfx90a -DX="a b" k.cu -o app 2>&1 | FileCheck %s --check-prefix=MIXED
// MIXED: error: a CUDA or HIP program talks to one vendor's runtime
// MIXED-NEXT: subarch-clang++ --target-subarchs=sm_80 '-DX=a b' k.cu -o app-nvidia
// MIXED-NEXT: subarch-clang++ --target-subarchs=gfx90a '-DX=a b' k.cu -o app-amd
// RUN: not subarch-clang++ --target-subarchs=sm_80,gfx90a -MD -c k.cu 2>&1 | FileCheck %s --check-prefix=MD
// MD: --target-subarchs=sm_80 -MD -c k.cu -o k-nvidia.o

// A failure for the second target takes the first one's output away.
// RUN: not %device --target-subarchs=sm_50,gfx702 -DFAIL_ON_AMD -S k.cu -o half.s
// RUN: test ! -e half-sm_50.s
// RUN: not %device --target-subarchs=sm_71 -S k.cu -o half.s 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not %device --offload-arch=sm_71 -S k.cu -o half.s 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: test ! -e half.s
// UNKNOWN: error: {{.*}}unknown GPU 'sm_71'; did you mean 'sm_70'?
// RUN: not %device --subarch-bound=off -S k.cu 2>&1 | FileCheck %s --check-prefix=FLAG
// FLAG: did you mean '--subarch-bounds'?

// Standard input reaches every target.
// RUN: cat k.cu | %device --target-subarchs=sm_50,gfx702 -S -x cuda - -o in.s
// RUN: grep -q scale in-sm_50.s && grep -q scale in-gfx702.s

// Device IR is an input, for its own target or for another of its vendor's.
// RUN: subarch-clang -O2 -S k-sm_50.ll -o - | FileCheck %s -DCPU=sm_50 --check-prefix=IR
// RUN: llvm-as k-sm_50.ll && subarch-clang --target-subarchs=sm_80 -S k-sm_50.bc -o - | FileCheck %s -DCPU=sm_80 --check-prefix=IR
// IR: .target [[CPU]]
// RUN: %device --target-subarchs=gfx702 -O2 -emit-llvm -c k.cu -o amd.bc
// RUN: subarch-clang --target-subarchs=gfx90a:xnack+ -O2 -S amd.bc -o - | FileCheck %s --check-prefix=AMD
// AMD: amdhsa--gfx90a:xnack+
// AMD: global_store_dword
// RUN: not subarch-clang --target-subarchs=sm_80 -S amd.bc -o wrong.s 2>&1 | %strict %s --check-prefix=VENDOR
// VENDOR: error: 'amd.bc' is IR for amdgcn-amd-amdhsa, not for sm_80
// RUN: not subarch-clang --target-subarchs=gfx90a -mcpu=gfx1100 -S amd.bc -o wrong.s 2>&1 | %strict %s --check-prefix=CPU
// CPU: error: -mcpu=gfx1100 contradicts the target gfx90a
// RUN: test ! -e wrong.s

// RUN: %device --target-subarchs=sm_80,sm_90 -S k.cu -MJ db.json -MD -MF k.dep
// RUN: grep -q k-sm_80.s db-sm_80.json && grep -q k-sm_90.s k-sm_90.dep
// RUN: mkfifo pipe.cu && not %device --target-subarchs=sm_80,sm_90 -S pipe.cu 2>&1 | FileCheck %s --check-prefix=PIPE
// RUN: not %device --subarch-facts=pipe.cu -S k.cu 2>&1 | FileCheck %s --check-prefix=PIPE
// RUN: not %device --target-subarchs=sm_80 --subarch-whole-program -S pipe.cu 2>&1 | FileCheck %s --check-prefix=PIPE
// PIPE: 'pipe.cu' is a pipe

// RUN: %device --target-subarchs=sm_80,sm_90 -S k.cu -o /dev/stdout -### > none 2> jobs
// RUN: grep -c '"-o" "-"' jobs | grep -x 2
// RUN: %device --target-subarchs=gfx90a -S k.cu -o - --subarch-report=r.json -w | grep -c amdgcn_target | grep -x 1
// RUN: not %device --target-subarchs=gfx90a -c k.cu --subarch-report=./k.cu 2>&1 | FileCheck %s --check-prefix=OVER
// RUN: cp %root/examples/reduce.json f.json
// RUN: not %device -c k.cu --subarch-facts=f.json --subarch-report=%t/f.json 2>&1 | FileCheck %s --check-prefix=OVER
// OVER: error: the report would overwrite
// RUN: %device --subarch-whole-program --target-subarchs=sm_90 -S \
// RUN:   %root/examples/rows.cu --subarch-report 2>&1 | FileCheck %s --check-prefix=NO-CODE --implicit-check-not=registers
// NO-CODE: warning: nothing to report for sm_90
// RUN: %if llvm-21+ %{ touch a.o && subarch-clang++ --offload-link --offload-jobs=3 a.o -### 2>&1 | grep -q jobs=3 %}

#include <cuda_runtime.h>

#if defined(FAIL_ON_AMD) && defined(__HIP__)
#error as asked
#endif

__global__ void scale(float *X) { X[threadIdx.x] *= 2; }
