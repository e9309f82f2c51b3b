// REQUIRES: cuda13
// DEFINE: %{cxx} = subarch-clang++ --subarch-freestanding --cuda-path=%cuda13 -O2 --subarch-private-templates -c %s -o %t.o
// RUN: %{cxx} --target-subarchs=sm_90,gfx90a --subarch-report | FileCheck %s

// The object is the one that a plain compile writes, in parallel or not.
// RUN: %{cxx} --target-subarchs=sm_80,sm_86,sm_90 -cuid=same -Rpass=subarch 2> %t.log && cp %t.o %t.plain.o
// RUN: %{cxx} --target-subarchs=sm_80,sm_86,sm_90 -cuid=same -Rpass=subarch --subarch-report=%t.json --offload-jobs=3 2>&1 | diff - %t.log
// RUN: cmp %t.o %t.plain.o
// RUN: %python -m json.tool %t.json | FileCheck %s --check-prefix=JSON
// JSON: "bound": "block 128,1,1"
// JSON: "shared_bytes": 512

// RUN: %{cxx} --target-subarchs=gfx90a --subarch-report=%t.html
// RUN: FileCheck %s --check-prefix=HTML --implicit-check-not='tile<' --implicit-check-not=src= < %t.html
// HTML: "name":"void tile\u003cfloat>(float*)"

// RUN: %{cxx} --target-subarchs=sm_90 --cuda-device-only -S --subarch-report 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: warning: nothing to report for sm_90

// RUN: not %{cxx} --subarch-report=%t.o 2>&1 | grep 'the report would overwrite'
// RUN: %status 1 %{cxx} --subarch-report > /dev/full

// CHECK: void tile<float>(float*) on sm_90
// CHECK-NEXT: block 128,1,1, from table,launches; launched at {{.*}}report.cu:
// CHECK-NEXT: stock Subarch
// CHECK-NEXT: registers {{[0-9]+ +[0-9]+}}
// CHECK-NEXT: spilled bytes 0 0
// CHECK-NEXT: shared bytes 512 512
// CHECK-NEXT: code bytes {{[1-9][0-9]+ +[1-9][0-9]+}}
// CHECK-NEXT: occupancy at 128 threads 100% 100%
template <typename T> __global__ void tile(T *X) {
  __shared__ T Tile[128];
  Tile[threadIdx.x] = X[threadIdx.x];
  __syncthreads();
  X[threadIdx.x] = Tile[blockDim.x - 1 - threadIdx.x];
}

// CHECK: heavy(float volatile*) on sm_90
// CHECK-NEXT: other files can launch it
// CHECK: cannot launch: 1024 threads of {{[0-9]+}} registers do not fit; declare __launch_bounds__(1024)
// CHECK: heavy(float volatile*) on gfx90a
// CHECK: spilled bytes {{[1-9][0-9]* +[1-9]}}
__global__ void heavy(volatile float *X) {
  float Live[180];
#pragma unroll
  for (int I = 0; I < 180; ++I)
    Live[I] = X[threadIdx.x];
#pragma unroll
  for (int I = 180; I--;)
    X[threadIdx.x] = Live[I];
}

void launch(float *X) {
  tile<<<1, 128>>>(X);
  heavy<<<1, 1024>>>(X);
}
