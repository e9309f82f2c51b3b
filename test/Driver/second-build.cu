// A trial, a second build and the report's stock build do not read the source.
// Each reading says so, even where its output would be thrown away.
// REQUIRES: cuda13
// RUN: rm -rf %t && mkdir %t && cd %t && cp %S/Inputs/spilling-ptxas.py ptxas && chmod +x ptxas
// RUN: env PTXAS=%cuda13/bin/ptxas subarch-clang++ --subarch-freestanding --cuda-path=%cuda13 --ptxas-path=./ptxas \
// RUN:   --target-subarchs=sm_90 -O2 -c %s -Rpass-missed=subarch --subarch-report=report.txt \
// RUN:   -Xclang -diagnostic-log-file -Xclang readings 2>&1 | %strict %s
// RUN: grep '<string>read</string>' readings | count 2
// RUN: grep 'spilled bytes' report.txt

// The first build's messages are shown, once for the host and once for the device.
// CHECK-COUNT-2: {{[0-9]}}: warning: read
#pragma message "read"

// CHECK: remark: kernel 'worse' on sm_90: no bound proved: it would spill more
static __global__ void worse(int *X) { *X = blockDim.x; }
void launch(int *X) { worse<<<1, 64>>>(X); }
