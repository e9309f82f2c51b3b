// NVIDIA's device link takes the plugin with and without LTO.
// TIER: release
// REQUIRES: cuda13, llvm-22+
// DEFINE: %{build} = subarch-clang++ --cuda-path=%cuda13 --target-subarchs=sm_90 -w -O2 -fgpu-rdc %s -o %t
// RUN: %{build} && subarch inspect %t | FileCheck %s
// RUN: %{build} -foffload-lto && subarch inspect %t | FileCheck %s
// CHECK: sm_90

__global__ void k(int *P) { *P = blockIdx.x; }
int main() { k<<<4, 96>>>(nullptr); }
