// Assembly that has no bound from its launches comes with the reason, once.
// DEFINE: %{cxx} = %device --target-subarchs=sm_80 -S %s -o %t.s
// RUN: %{cxx} --target-subarchs=sm_90 2>&1 | FileCheck %s --implicit-check-not=note:
// CHECK: note: the launches in '{{.*}}' give no bounds: device-only output can be launched by name; pass --subarch-whole-program
// RUN: %{cxx} --subarch-whole-program 2>&1 | count 0
// RUN: %{cxx} --subarch-bounds=inferred 2>&1 | count 0
// RUN: %{cxx} -w 2>&1 | count 0

static __global__ void k() {}
void launch() { k<<<1, 64>>>(); }
