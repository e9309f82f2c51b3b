// Above the default limit only the original has been allowed more. A copy uses
// the original's variables, and exists in every image.
// REQUIRES: cuda13
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: subarch-clang++ --subarch-freestanding --cuda-path=%cuda13 --target-subarchs=sm_80,sm_90 -O2 \
// RUN:   --subarch-bounds=specialized --subarch-max-copies=1 -save-temps -rdynamic %s %mock-runtime
// RUN: ./a.out && FileCheck %s < launches.jsonl
// RUN: cat *sm_80.s *sm_90.s | FileCheck %s --check-prefix=PTX
// CHECK: "_Z17specialized1_tilePc"
// CHECK-NEXT: "_Z4tilePc"
// PTX: .target sm_80
// PTX: .entry _Z4tilePc
// PTX: [_ZZ4tilePcE5Calls]
// PTX: .entry _Z17specialized1_tilePc
// PTX: .reqntid 64, 1, 1
// PTX: [_ZZ4tilePcE5Calls]
// PTX: .target sm_90
// PTX: .entry _Z17specialized1_tilePc

__global__ void tile(char *X) {
  __shared__ char Fixed[1024];
  static __device__ int Calls;
  *X = Fixed[threadIdx.x] + Calls++;
}

int main() {
  tile<<<1, 64, 48 * 1024 - 1024>>>(nullptr);
  tile<<<1, 64, 48 * 1024 - 1023>>>(nullptr);
}
