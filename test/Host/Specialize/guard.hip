// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{cxx} = subarch-clang++ --subarch-freestanding --target-subarchs=gfx90a --subarch-bounds=specialized -no-hip-rt -rdynamic %s %mock-runtime
// DEFINE: %{run} = rm -f launches.jsonl && ./a.out && llvm-cxxfilt < launches.jsonl | FileCheck %s --check-prefix=RAN
// RUN: %{cxx} -O2 -Rpass=subarch -Rpass-missed=subarch 2>&1 | grep copy | FileCheck %s
// RUN: %{run}
// RUN: llvm-objdump -d -C 1.image | FileCheck %s --check-prefix=CODE
// RUN: %{cxx} -O0 -g && %{run}
// RUN: %{cxx} -O2 -save-temps && %{run}
// RUN: %{cxx} -O2 --subarch-max-copies=1 && ./a.out && not grep -q specialized2 1.image

// CHECK: 'scale' on gfx90a: copy 'specialized1_scale' for block 128,1,1, grid 4,1,1, arguments 1:i64=0,2:i32=-1000,3:i8=1; from the launch at
// CHECK: 'scale' on gfx90a: copy 'specialized2_scale' for block 128,1,1, grid 1..8388608,{{.*}}; from other launches with that block
// CHECK: 'serial' on gfx90a: no copy {{.*}}: it would gain nothing
// CHECK: 'proved' on gfx90a: no copy {{.*}}: it would gain nothing
// CHECK-NOT: copy

// CODE-LABEL: <specialized1_scale(int*, Pair, int, bool)>:
// CODE: 0xfffffe18
// CODE: s_endpgm

extern "C" int cudaStreamCreate(hipStream_t *);
extern "C" int cudaStreamBeginCapture(hipStream_t);
extern "C" int cudaStreamEndCapture(hipStream_t, void **Graph);
extern "C" int cudaGraphLaunch(void *Graph, hipStream_t);

// The host passes this in two registers, so later parameters shift.
struct Pair {
  long A;
  double B;
};

__global__ void scale(int *X, Pair, int N, bool Flag) {
  if (Flag)
    X[blockIdx.x * blockDim.x + threadIdx.x] = blockDim.x * gridDim.x + N;
}
__global__ void serial(int *X, int) { *X = 1; }
static __global__ void proved(int *X) { X[threadIdx.x] = 1; }

// Launches through this pointer are out of sight, as another file's are.
void (*volatile Far)(int *, Pair, int, bool) = scale;

// An optimized copy also needs its offsets to fit 32 bits.
#ifdef __OPTIMIZE__
constexpr unsigned Most = 8388608;
#else
constexpr unsigned Most = 16777215;
#endif

int main() {
  // RAN: "specialized1_scale(int*, Pair, int, bool)"
  scale<<<4, 128>>>(nullptr, {}, -1000, true);
  // RAN-NEXT: "specialized1_scale(
  Far<<<4, 128>>>(nullptr, {}, -1000, true);
  // RAN-COUNT-4: "specialized2_scale(
  Far<<<5, 128>>>(nullptr, {}, -1000, true);
  Far<<<4, 128>>>(nullptr, {}, -999, true);
  Far<<<4, 128>>>(nullptr, {}, -1000, false);
  Far<<<Most, 128>>>(nullptr, {}, -1000, true);
  // RAN-COUNT-3: "scale(
  Far<<<Most + 1, 128>>>(nullptr, {}, -1000, true);
  Far<<<4, 127>>>(nullptr, {}, -1000, true);
  Far<<<4, dim3(128, 2)>>>(nullptr, {}, -1000, true);

  hipStream_t Stream;
  void *Graph;
  cudaStreamCreate(&Stream);
  // RAN-NEXT: "specialized1_scale(
  Far<<<4, 128, 0, Stream>>>(nullptr, {}, -1000, true);
  // RAN-NEXT: "scale(
  cudaStreamBeginCapture(Stream);
  Far<<<4, 128, 0, Stream>>>(nullptr, {}, -1000, true);
  cudaStreamEndCapture(Stream, &Graph);
  cudaGraphLaunch(Graph, Stream);

  serial<<<1, 1>>>(nullptr, 3);
  proved<<<1, 64>>>(nullptr);
}
