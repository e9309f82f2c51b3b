// RUN: rm -rf %t && mkdir %t && cd %t && cp %s p.c
// RUN: clang -O2 -c p.c -o stock.o
// RUN: subarch-clang -O2 --target-subarchs=sm_80 -c p.c -o ours.o && cmp stock.o ours.o
// RUN: cat p.c | subarch-clang -x c - -o program && %status 3 ./program
// RUN: %status 1 subarch-clang -c missing.c
// RUN: %status 1 subarch-clang --no-such-flag -c p.c
// RUN: subarch-clang++ --version | grep -q 'clang version'
// RUN: subarch-clang --help | FileCheck %s --check-prefix=HELP
// HELP: --target-subarchs=NAMES
// HELP: -fsyntax-only

// A value is never taken for one of our flags.
// RUN: subarch-clang -c p.c -o --subarch-freestanding && test -s ./--subarch-freestanding

// RUN: echo '__global__ void k() {}' > k.cu
// RUN: echo '--target-subarchs=gfx90a --subarch-freestanding -c "k.cu"' > flags.rsp
// RUN: subarch-clang++ @flags.rsp -### 2>&1 | FileCheck %s --check-prefix=JOBS
// RUN: test ! -e k.o
// JOBS: "-triple" "amdgcn-amd-amdhsa" {{.*}} "-fpass-plugin={{.*}}libSubarch.so"
// RUN: echo '{"version":1,"kernels":[{"name":"k","block":32}]}' > k.json
// RUN: subarch-clang++ @flags.rsp -MD -save-temps --subarch-facts=k.json
// RUN: grep -q k.cu k.d && grep -q k.json k.d
// RUN: grep -q 'max_flat_workgroup_size: 32' k-hip-amdgcn-amd-amdhsa-gfx90a.s
// RUN: %status 1 subarch-clang++ @flags.rsp --no-such-flag
// RUN: %status 1 subarch-clang++ @flags.rsp -include missing.h

// C beside GPU code gets none of its headers, and archives reach the linker.
// RUN: llvm-ar rc empty.a && subarch-clang @flags.rsp -O2 p.c empty.a -Qunused-arguments && cmp p.o stock.o

// RUN: mkdir tmp && %python %S/Inputs/interrupt.py subarch-clang++ @flags.rsp

int main(void) { return 3; }
